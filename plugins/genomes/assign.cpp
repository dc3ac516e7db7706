#include "assign.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "magloom/parallel.hpp"

namespace magloom::genomes {
namespace {

constexpr std::size_t kShortlist = 4;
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
            const auto [distance, variance] = compare(pieces_.composition, bins_.composition, piece, bin);
            score +=
                student(distance / (variance + kCompositionFloor)) -
                dimensions() / 2 * std::log((variance + kCompositionFloor) * pieces_.composition.weights[piece]) * 1;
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
        if (weight == 0) return 0;
        float distance = 0;
        float volume = 0;
        for (std::size_t axis = 0; axis < spread_.size(); ++axis) {
            const float widening = 1 + spread_[axis] * weight;
            distance +=
                weight * pieces_.composition.means(piece, axis) * pieces_.composition.means(piece, axis) / widening;
            volume += std::log(widening);
        }
        return kStrayPrior + student(distance) - volume / 2;
    }

    const Profiles& pieces_;
    const Profiles& bins_;
    std::span<const float> spread_;
    std::vector<std::int32_t> homes_;
    std::vector<float> priors_;
};

}  // namespace

void assign(const Profiles& pieces, const Graph& links, const Profiles& bins, std::span<const float> spread,
            Labels& labels) {
    const Scorer scorer(pieces, bins, spread, labels.groups);
    std::vector<std::array<Option, kShortlist>> shortlists(pieces.size());
    parallel_chunks(pieces.size(), 64, [&](std::size_t begin, std::size_t end) {
        for (std::size_t piece = begin; piece < end; ++piece) {
            for (std::int32_t bin = Labels::kNone; bin < std::ssize(bins); ++bin) {
                Option& worst = *std::ranges::min_element(shortlists[piece], {}, &Option::score);
                if (const float score = scorer.score(piece, bin); score > worst.score) worst = {bin, score};
            }
        }
    });

    labels.confidence.assign(pieces.size(), 1);
    std::vector<Option> options;
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
        for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
            if (sweep > 0 && links.degree(piece) == 0) continue;
            const float best_score = std::ranges::max(shortlists[piece], {}, &Option::score).score;
            const float doubt = kIslandOdds + pieces.sizes[piece] / kIslandLength;
            const auto soften = [&](float score) { return -doubt * std::log1p((best_score - score) * 1 / doubt); };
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
