#include "assign.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "magloom/nearest_pools.hpp"
#include "magloom/parallel.hpp"

namespace magloom::genomes {
namespace {

/// The bins that a piece considers, apart from those of its neighbours.
constexpr std::size_t kNearestBins = 4;
constexpr int kSweeps = 6;
/// The prior of a genome that has no bin, relative to the average bin.
constexpr float kStrayPrior = -4.F;
/// A piece may be foreign to its genome, so its profile speaks against a bin ever more slowly beyond this many nats,
/// and one more for each kIslandLength of its size.
constexpr float kIslandOdds = 3;
constexpr float kIslandLength = 40'000;

struct Option {
    std::int32_t bin = Labels::kNone;
    float score = -INFINITY;
};

/// Log probabilities of pieces in bins, up to a constant for each piece.
class Scorer {
public:
    Scorer(const Profiles& pieces, const Profiles& bins, std::span<const float> spread, std::vector<std::int32_t> homes)
        : pieces_(pieces), bins_(bins), spread_(spread), homes_(std::move(homes)) {
        const float mean_size =
            std::accumulate(bins.sizes.begin(), bins.sizes.end(), 0.0F) / static_cast<float>(bins.size());
        for (const float size : bins.sizes) priors_.push_back(std::log(size / mean_size));
    }

    float score(std::size_t piece, std::int32_t bin) const {
        if (bin == Labels::kNone) return stray_score(piece);
        float score = priors_[bin];
        if (const View& view = pieces_.composition(); view.knows(piece)) {
            if (!bins_.composition().knows(bin)) return -INFINITY;
            const auto [ratio, widening] = compare(view, bins_.composition(), piece, bin);
            score += view.scatter.log_kernel(ratio) - view.scatter.dimensions / 2 * std::log(widening);
        }
        if (const View& view = pieces_.depth(); view.knows(piece) && bins_.depth().knows(bin)) {
            score += view.scatter.log_kernel(compare(view, bins_.depth(), piece, bin).first);
        }
        return score;
    }

private:
    /// The squared distance over its variance, and that variance over the piece's own.
    /// A piece that is a small part of its bin is compared with the rest.
    std::pair<float, float> compare(const View& pieces, const View& bins, std::size_t piece, std::int32_t bin) const {
        const float share = homes_[piece] == bin ? std::min(pieces.weights[piece] / bins.weights[bin], 0.5F) : 0;
        const Residual residual = pieces.residual(piece, bins, bin).without(share);
        const float variance = pieces.variance(piece) + residual.pool_variance + pieces.drift;
        return {residual.distance / variance, variance * pieces.weights[piece]};
    }

    /// A genome without a bin could lie anywhere among the others.
    float stray_score(std::size_t piece) const {
        const float weight = pieces_.composition().weights[piece];
        // A piece that makes up much of its bin is that genome.
        if (homes_[piece] != Labels::kNone && 10 * pieces_.sizes[piece] > bins_.sizes[homes_[piece]]) return -INFINITY;
        if (weight == 0) return 0;  // Then only links can place the piece.
        float distance = 0;
        double volume = 1;
        for (std::size_t axis = 0; axis < spread_.size(); ++axis) {
            const float widening = 1 + spread_[axis] * weight;
            distance +=
                weight * pieces_.composition().means(piece, axis) * pieces_.composition().means(piece, axis) / widening;
            volume *= std::sqrt(widening);
        }
        return kStrayPrior + pieces_.composition().scatter.log_kernel(distance) - static_cast<float>(std::log(volume));
    }

    const Profiles& pieces_;
    const Profiles& bins_;
    std::span<const float> spread_;
    std::vector<std::int32_t> homes_;
    std::vector<float> priors_;
};

/// The bins nearest to a piece, and last no bin. Unfilled places score minus infinity.
using Shortlist = std::array<Option, kNearestBins + 1>;

std::vector<Shortlist> draw_up_shortlists(const Profiles& pieces, const Profiles& bins, const Scorer& scorer) {
    const NearestPools index(bins.views, bins.composition().known_rows());
    std::vector<Shortlist> shortlists(pieces.size());
    parallel_chunks(pieces.size(), 64, [&](std::size_t begin, std::size_t end) {
        std::array<NearestPools::Match, kNearestBins> matches;
        for (std::size_t piece = begin; piece < end; ++piece) {
            std::ranges::transform(index.find(pieces.views, piece, matches), shortlists[piece].begin(),
                                   [&](auto match) {
                                       const auto bin = static_cast<std::int32_t>(match.pool);
                                       return Option{bin, scorer.score(piece, bin)};
                                   });
            shortlists[piece].back() = {Labels::kNone, scorer.score(piece, Labels::kNone)};
        }
    });
    return shortlists;
}

/// Sets of pieces that share no link. Taking one set after another is the same as taking the pieces in order.
std::vector<Members> waves_of(const Graph& links) {
    Labels waves(links.size());
    for (std::size_t piece = 0; piece < links.size(); ++piece) {
        std::int32_t last = Labels::kNone;
        for (const auto other : links.neighbours(piece)) last = std::max(last, waves.groups[other]);
        waves.groups[piece] = last + 1;
    }
    return waves.members();
}

/// Gives a piece its best option, in the light of where its neighbours are now. `options` is a buffer.
void place(std::size_t piece, float size, const Shortlist& shortlist, const Graph& links, const Scorer& scorer,
           std::vector<Option>& options, Labels& labels) {
    const float best_score = std::ranges::max(shortlist, {}, &Option::score).score;
    const float doubt = kIslandOdds + size / kIslandLength;
    // A linked bin may fit better than any on the shortlist.
    const auto soften = [&](float score) { return -doubt * std::log1p(std::max(best_score - score, 0.0F) / doubt); };
    options.clear();
    for (const Option& option : shortlist) options.push_back({option.bin, soften(option.score)});
    for (auto edge = links.offsets[piece]; edge < links.offsets[piece + 1]; ++edge) {
        const std::int32_t bin = labels.groups[links.targets[edge]];
        if (bin == Labels::kNone) continue;
        auto option = std::ranges::find(options, bin, &Option::bin);
        if (option == options.end()) option = options.insert(option, {bin, soften(scorer.score(piece, bin))});
        option->score += links.weights[edge] * labels.confidence[links.targets[edge]];
    }
    const Option best = std::ranges::max(options, {}, &Option::score);
    float total = 0;
    for (const Option& option : options) total += std::exp(option.score - best.score);
    labels.groups[piece] = best.bin;
    labels.confidence[piece] = 1 / total;
}

}  // namespace

void assign(const Profiles& pieces, const Graph& links, const Profiles& bins, std::span<const float> spread,
            Labels& labels) {
    const Scorer scorer(pieces, bins, spread, labels.groups);
    const auto shortlists = draw_up_shortlists(pieces, bins, scorer);
    const auto waves = waves_of(links);
    labels.confidence.assign(pieces.size(), 1);
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
        for (const Members& wave : waves) {
            parallel_chunks(wave.size(), 32, [&](std::size_t begin, std::size_t end) {
                std::vector<Option> options;
                for (const auto piece : std::span(wave).subspan(begin, end - begin)) {
                    if (sweep > 0 && links.degree(piece) == 0) continue;
                    place(piece, pieces.sizes[piece], shortlists[piece], links, scorer, options, labels);
                }
            });
        }
    }
}

}  // namespace magloom::genomes
