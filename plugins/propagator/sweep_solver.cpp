#include "sweep_solver.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace magloom::propagator {
namespace {

constexpr std::size_t kChunk = 1024;
constexpr std::size_t kBatch = 16 * kChunk;
/// Smaller scores are dropped, before they slow the processor as subnormal numbers.
constexpr float kNegligible = 1e-25F;

float weighted_sum(std::span<const double> values, std::span<const double> weights) {
    return static_cast<float>(std::inner_product(values.begin(), values.end(), weights.begin(), 0.0));
}

}  // namespace

SweepSolver::SweepSolver(const Views& views, std::span<const std::int32_t> labels,
                         std::span<const std::uint32_t> vertices)
    : views_(views), labels_(labels) {
    if (vertices.empty()) return;
    bin_count_ = std::ranges::max(labels) + 1;
    rows_ = LargeArray<Row>(labels.size());
    for (std::size_t vertex = 0; vertex < labels.size(); ++vertex) {
        if (labels[vertex] >= 0) rows_[vertex][0] = {labels[vertex], 1};
    }
    order_by_distance(vertices);
}

void SweepSolver::order_by_distance(std::span<const std::uint32_t> vertices) {
    const Graph& graph = views_.graph();
    std::vector<bool> queued(graph.size());
    for (const auto vertex : vertices) {
        arcs_ += graph.degree(vertex);
        queued[vertex] = std::ranges::any_of(graph.neighbours(vertex), [&](auto next) { return labels_[next] >= 0; });
        if (queued[vertex]) order_.push_back(vertex);
    }
    for (std::size_t begin = 0; begin < order_.size();) {
        const std::size_t end = order_.size();
        std::sort(order_.data() + begin, order_.data() + end);
        for (std::size_t cut = begin + kBatch; cut < end; cut += kBatch) batch_ends_.push_back(cut);
        batch_ends_.push_back(end);
        for (; begin < end; ++begin) {
            for (const auto neighbour : graph.neighbours(order_[begin])) {
                if (labels_[neighbour] >= 0 || queued[neighbour]) continue;
                queued[neighbour] = true;
                order_.push_back(neighbour);
            }
        }
    }
}

SweepSolver::Tally& SweepSolver::local_tally() {
    Tally& tally = tallies_.local();
    tally.sums.resize(bin_count_);
    tally.touched.resize(bin_count_ + 1);
    return tally;
}

// Unless it is inlined, g++ sees a function without effect and drops the call.
[[gnu::always_inline]] inline void SweepSolver::prefetch(std::size_t position) const {
    constexpr std::size_t kAhead = 4;
    if (position + kAhead >= order_.size()) return;
    for (const auto next : views_.graph().neighbours(order_[position + kAhead])) __builtin_prefetch(&rows_[next]);
}

SweepSolver::Row SweepSolver::relax(std::uint32_t vertex, std::span<const double> view_weights, Tally& tally) const {
    const Graph& graph = views_.graph();
    std::size_t touched = 0;
    float reached_weight = 0;
    for (std::uint64_t arc = graph.offsets[vertex]; arc < graph.offsets[vertex + 1]; ++arc) {
        const Row& theirs = rows_[graph.targets[arc]];
        const float weight = weighted_sum(views_.coupling(arc), view_weights);
        if (theirs[0].value > 0) reached_weight += weight;
        for (const auto [bin, value] : theirs) {
            const float share = weight * value;
            if (share <= 0) break;
            tally.touched[touched] = bin;
            touched += tally.sums[bin] == 0 ? 1 : 0;
            tally.sums[bin] += share;
        }
    }
    // The first sweep averages only the neighbours that it has reached, or scores would halve at each step of a chain.
    const float divisor = started_ ? weighted_sum(views_.diagonal(vertex), view_weights) : reached_weight;
    Row row{};
    for (const auto bin : std::span(tally.touched).first(touched)) {
        const float value = std::exchange(tally.sums[bin], 0) / divisor;
        if (value <= std::max(row.back().value, kNegligible)) continue;
        std::size_t place = kKeptBins - 1;
        for (; place > 0 && row[place - 1].value < value; --place) row[place] = row[place - 1];
        row[place] = {bin, value};
    }
    return row;
}

/// Returns true if no highest score moved or, in a large graph, hardly any vertex changed its bin.
bool SweepSolver::sweep(std::span<const double> view_weights) {
    constexpr float kSettledScore = 1e-6F;
    constexpr std::size_t kVerticesPerSwitch = 5000;
    std::vector<Row> fresh(std::min(kBatch, order_.size()));
    float change = 0;
    std::size_t switches = 0;
    std::size_t first = 0;
    for (const std::size_t last : batch_ends_) {
        const auto relax_range = [&](std::size_t begin, std::size_t end) {
            Tally& tally = local_tally();
            for (std::size_t i = begin; i < end; ++i) {
                prefetch(first + i);
                fresh[i] = relax(order_[first + i], view_weights, tally);
            }
        };
        if (last - first <= kChunk) {
            relax_range(0, last - first);
        } else {
            parallel_chunks(last - first, kChunk, relax_range);
        }
        for (std::size_t i = first; i < last; ++i) {
            const Score before = std::exchange(rows_[order_[i]], fresh[i - first])[0];
            const Score after = fresh[i - first][0];
            change = std::max(change, std::abs(after.value - before.value));
            switches += before.value == 0 || before.bin != after.bin ? 1 : 0;
        }
        first = last;
    }
    started_ = true;
    return change < kSettledScore || switches < order_.size() / kVerticesPerSwitch;
}

bool SweepSolver::improve(std::span<const double> view_weights, std::size_t max_sweeps) {
    for (std::size_t i = 0; i < max_sweeps; ++i) {
        if (sweep(view_weights)) return true;
    }
    return false;
}

void SweepSolver::add_energies(std::span<double> energies) {
    const Graph& graph = views_.graph();
    std::vector<std::vector<double>> shares(order_.size() / kChunk + 1);
    parallel_chunks(order_.size(), kChunk, [&](std::size_t begin, std::size_t end) {
        std::vector<float>& own = local_tally().sums;
        const auto dot_with_own = [&](std::uint32_t vertex) {
            double sum = 0;
            for (const auto [bin, value] : rows_[vertex]) sum += static_cast<double>(own[bin]) * value;
            return sum;
        };
        std::vector<double>& share = shares[begin / kChunk];
        share.resize(energies.size());
        const auto add = [&](std::span<const double> entries, double product) {
            for (std::size_t view = 0; view < share.size(); ++view) share[view] += entries[view] * product;
        };
        for (std::size_t i = begin; i < end; ++i) {
            prefetch(i);
            const std::uint32_t vertex = order_[i];
            for (const auto [bin, value] : rows_[vertex]) own[bin] += value;
            add(views_.diagonal(vertex), dot_with_own(vertex));
            for (std::uint64_t arc = graph.offsets[vertex]; arc < graph.offsets[vertex + 1]; ++arc) {
                // An edge to a labelled vertex is met from this side only.
                const std::uint32_t neighbour = graph.targets[arc];
                add(views_.coupling(arc), (labels_[neighbour] >= 0 ? -2 : -1) * dot_with_own(neighbour));
            }
            for (const Score& score : rows_[vertex]) own[score.bin] = 0;
        }
    });
    for (const auto& share : shares) {
        for (std::size_t view = 0; view < share.size(); ++view) energies[view] += share[view];
    }
}

void SweepSolver::write(std::span<Verdict> verdicts) const {
    for (const auto vertex : order_) {
        for (const auto [bin, value] : rows_[vertex]) verdicts[vertex].add(bin, value);
    }
}

}  // namespace magloom::propagator
