#include "genomes.hpp"

#include <boost/pending/disjoint_sets.hpp>
#include <numeric>

#include "assign.hpp"
#include "merge.hpp"
#include "metric.hpp"
#include "split.hpp"

namespace magloom::genomes {
namespace {

/// A link of these odds is seldom wrong.
constexpr float kFirmLink = 5;

/// The parts of the bins that firm links hold together. Pieces in no bin are grouped among themselves.
Labels linked_blocks(const Graph& links, std::span<const std::int32_t> bins) {
    boost::disjoint_sets_with_storage<> sets(bins.size());
    for (std::size_t piece = 0; piece < bins.size(); ++piece) {
        for (auto edge = links.offsets[piece]; edge < links.offsets[piece + 1]; ++edge) {
            const std::size_t other = links.targets[edge];
            if (links.weights[edge] >= kFirmLink && bins[piece] == bins[other]) sets.union_set(piece, other);
        }
    }
    Labels blocks(bins.size());
    for (std::size_t piece = 0; piece < bins.size(); ++piece) {
        blocks.groups[piece] = static_cast<std::int32_t>(sets.find_set(piece));
    }
    blocks.drop_empty_groups();
    return blocks;
}

/// Pairs of firmly linked pieces. Unlike longer chains, they stay nearly all pure when the odd link is wrong.
Labels linked_pairs(const Graph& links) {
    Labels labels(links.size());
    auto& pairs = labels.groups;
    std::int32_t count = 0;
    for (std::size_t piece = 0; piece < links.size(); ++piece) {
        for (auto edge = links.offsets[piece]; edge < links.offsets[piece + 1]; ++edge) {
            const std::size_t other = links.targets[edge];
            const bool both_free = pairs[piece] == Labels::kNone && pairs[other] == Labels::kNone;
            if (both_free && links.weights[edge] >= kFirmLink) pairs[piece] = pairs[other] = count++;
        }
    }
    return labels;
}

void drop_small_bins(std::span<const std::uint32_t> lengths, double least_size, Labels& bins) {
    std::vector<double> sizes(bins.group_count());
    for (std::size_t piece = 0; piece < bins.size(); ++piece) {
        if (bins.groups[piece] != Labels::kNone) sizes[bins.groups[piece]] += lengths[piece];
    }
    for (std::int32_t& bin : bins.groups) {
        if (bin != Labels::kNone && sizes[bin] < least_size) bin = Labels::kNone;
    }
    bins.drop_empty_groups();
}

/// Moves linked blocks as wholes, which no piece of theirs would do alone.
void move_blocks(const Metric& metric, const Graph& links, const Labels& blocks, Labels& bins) {
    const Profiles block_profiles = metric.items().pool(blocks.members());
    Labels block_bins(block_profiles.size());
    for (std::size_t piece = 0; piece < bins.size(); ++piece)
        block_bins.groups[blocks.groups[piece]] = bins.groups[piece];
    assign(block_profiles, links.contract(blocks.groups), metric.typical_items().pool(bins.members()), metric.spread(),
           block_bins);
    for (std::size_t piece = 0; piece < bins.size(); ++piece)
        bins.groups[piece] = block_bins.groups[blocks.groups[piece]];
    bins.drop_empty_groups();
}

/// The bin of each piece, paired with the bin that its profile alone would choose. A run of pieces that a false link
/// holds in the wrong bin shows up as a block of one pair.
std::vector<std::int32_t> bins_and_leanings(const Metric& metric, const Labels& bins) {
    Labels leanings = bins;
    assign(metric.items(), Graph::from_edges(bins.size(), {}), metric.typical_items().pool(bins.members()),
           metric.spread(), leanings);
    const auto count = static_cast<std::int32_t>(bins.group_count() + 1);
    for (std::size_t piece = 0; piece < bins.size(); ++piece) leanings.groups[piece] += count * bins.groups[piece];
    return std::move(leanings.groups);
}

void reassign(const Metric& metric, const Graph& links, Labels& bins) {
    move_blocks(metric, links, linked_blocks(links, bins.groups), bins);
    move_blocks(metric, links, linked_blocks(links, bins_and_leanings(metric, bins)), bins);
    assign(metric.items(), links, metric.typical_items().pool(bins.members()), metric.spread(), bins);
}

}  // namespace

Labels find_genomes(const Pieces& pieces, double least_size) {
    if (pieces.lengths.empty()) return {};
    // A metric learned from bins is the better one, except that it shrinks whatever parts two genomes that share a bin.
    Metric local_metric(pieces.lengths, pieces.composition, pieces.depth);
    local_metric.learn(linked_pairs(pieces.links));
    Metric metric = local_metric;

    const auto linked_clusters = [&] {
        Labels clusters(pieces.lengths.size());
        std::ranges::iota(clusters.groups, 0);
        merge_linked(metric.typical_items(), pieces.links, clusters);
        return clusters;
    };
    const auto refined = [&](Labels bins) {
        auto next = static_cast<std::int32_t>(bins.group_count());
        for (std::int32_t& bin : bins.groups) bin = bin == Labels::kNone ? next++ : bin;
        merge_similar(metric.typical_items(), pieces.links, bins);
        drop_small_bins(pieces.lengths, least_size, bins);
        split_mixtures(local_metric.typical_items(), pieces.links, bins);
        reassign(metric, pieces.links, bins);
        drop_small_bins(pieces.lengths, least_size, bins);
        return bins;
    };
    // The first binning only teaches the metric. The second starts afresh, and is then gone over once more.
    metric.learn(refined(linked_clusters()));
    return refined(refined(linked_clusters()));
}

}  // namespace magloom::genomes
