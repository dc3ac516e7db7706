#include "assign.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "magloom/parallel.hpp"

namespace magloom::genomes {
namespace {

constexpr std::size_t kShortlist = 4;
/// Only the bins nearest along the leading axes are scored in full.
constexpr std::size_t kLeadingAxes = 16;
constexpr std::size_t kNearestBins = 10;
constexpr int kSweeps = 6;
constexpr float kFreedom = 20;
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
        if (pieces_.composition.weights[piece] > 0) {
            if (bins_.composition.weights[bin] == 0) return -INFINITY;
            const auto [distance, variance] = compare(pieces_.composition, bins_.composition, piece, bin);
            score += student(distance / (variance + kCompositionFloor)) -
                     dimensions() / 2 * std::log((variance + kCompositionFloor) * pieces_.composition.weights[piece]);
        }
        if (pieces_.depth.weights[piece] > 0 && bins_.depth.weights[bin] > 0) {
            const auto [distance, variance] = compare(pieces_.depth, bins_.depth, piece, bin);
            score += depth_agreement(distance, variance + kDepthFloor, pieces_.depth.means.columns);
        }
        return score;
    }

private:
    float dimensions() const { return static_cast<float>(spread_.size()); }
    float student(float distance) const { return -(kFreedom + dimensions()) / 2 * std::log(1 + distance / kFreedom); }

    /// The squared distance and its variance. A piece that is a small part of its bin is compared with the rest.
    std::pair<float, float> compare(const View& pieces, const View& bins, std::size_t piece, std::int32_t bin) const {
        const float rest = homes_[piece] == bin ? std::max(1 - pieces.weights[piece] / bins.weights[bin], 0.5F) : 1;
        return {squared_distance(pieces.means.row(piece), bins.means.row(bin)) / (rest * rest),
                1 / pieces.weights[piece] + 1 / (rest * bins.weights[bin])};
    }

    /// A genome without a bin could lie anywhere among the others.
    float stray_score(std::size_t piece) const {
        const float weight = pieces_.composition.weights[piece];
        // A piece that makes up much of its bin is that genome.
        if (homes_[piece] != Labels::kNone && 10 * pieces_.sizes[piece] > bins_.sizes[homes_[piece]]) return -INFINITY;
        if (weight == 0) return 0;  // Then only links can place the piece.
        float distance = 0;
        double volume = 1;
        for (std::size_t axis = 0; axis < spread_.size(); ++axis) {
            const float widening = 1 + spread_[axis] * weight;
            distance +=
                weight * pieces_.composition.means(piece, axis) * pieces_.composition.means(piece, axis) / widening;
            volume *= std::sqrt(widening);
        }
        return kStrayPrior + student(distance) - static_cast<float>(std::log(volume));
    }

    const Profiles& pieces_;
    const Profiles& bins_;
    std::span<const float> spread_;
    std::vector<std::int32_t> homes_;
    std::vector<float> priors_;
};

/// The best few of the options offered, in no order.
template <std::size_t kSize>
class Best {
public:
    void offer(Option option) {
        if (option.score <= options_[worst_].score) return;
        options_[worst_] = option;
        worst_ = std::ranges::min_element(options_, {}, &Option::score) - options_.begin();
    }
    /// Unfilled places score minus infinity.
    const std::array<Option, kSize>& options() const { return options_; }

private:
    std::array<Option, kSize> options_;
    std::size_t worst_ = 0;
};

Best<kShortlist> shortlist(const Profiles& pieces, std::size_t piece, const Profiles& bins, const Scorer& scorer) {
    const std::size_t axes = std::min(kLeadingAxes, pieces.composition.means.columns);
    const auto leading = pieces.composition.means.row(piece).first(axes);
    Best<kNearestBins> nearest;
    for (std::int32_t bin = 0; bin < std::ssize(bins); ++bin) {
        nearest.offer({bin, -squared_distance(leading, bins.composition.means.row(bin))});
    }
    Best<kShortlist> best;
    best.offer({Labels::kNone, scorer.score(piece, Labels::kNone)});
    for (const Option& option : nearest.options()) {
        if (option.bin != Labels::kNone) best.offer({option.bin, scorer.score(piece, option.bin)});
    }
    return best;
}

}  // namespace

void assign(const Profiles& pieces, const Graph& links, const Profiles& bins, std::span<const float> spread,
            Labels& labels) {
    const Scorer scorer(pieces, bins, spread, labels.groups);
    std::vector<std::array<Option, kShortlist>> shortlists(pieces.size());
    parallel_chunks(pieces.size(), 64, [&](std::size_t begin, std::size_t end) {
        for (std::size_t piece = begin; piece < end; ++piece)
            shortlists[piece] = shortlist(pieces, piece, bins, scorer).options();
    });

    labels.confidence.assign(pieces.size(), 1);
    std::vector<Option> options;
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
        for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
            if (sweep > 0 && links.degree(piece) == 0) continue;
            const float best_score = std::ranges::max(shortlists[piece], {}, &Option::score).score;
            const float doubt = kIslandOdds + pieces.sizes[piece] / kIslandLength;
            // A linked bin may fit better than any on the shortlist.
            const auto soften = [&](float score) {
                return -doubt * std::log1p(std::max(best_score - score, 0.0F) / doubt);
            };
            options.clear();
            for (const Option& option : shortlists[piece]) options.push_back({option.bin, soften(option.score)});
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
    }
}

}  // namespace magloom::genomes
