#include "overlap_graph.hpp"

#include <malloc.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "chimeras.hpp"
#include "identity.hpp"

namespace magloom::overlaps {
namespace {

/// The weight of an overlap that only places a read that has no better, relative to a sound one.
constexpr float kLastResort = 0.01F;
/// Homologs keep less than this share of the expected matches: about 96% identity, the edge of a species.
constexpr float kHomologShare = 0.2F;
/// So many matched bases may be one gene that a genome holds twice, and do not count.
constexpr float kParalogLength = 1000;

/// What is known of one read's place.
struct Place {
    float covered = 0;  ///< By the overlaps that were kept, in bases.
    float copies = 0;   ///< Summed over matches.
    float matches = 0;
    Edge last_resort{0, 0, 0};
    float last_resort_copies = 0;

    /// Overlaps measure a low depth exactly, but only a few of each read are kept. Copies of seeds have no such limit,
    /// and the chance matches that inflate them matter little at a high depth.
    float depth(float length, float mean_intact_share) const {
        constexpr float kLow = 4;
        constexpr float kHigh = 10;
        const float by_seeds = (matches > 0 ? copies / matches : last_resort_copies) / mean_intact_share;
        const float by_overlaps = matches == 0 && last_resort.weight > 0 ? 1 : covered / std::max(length, 1.0F);
        return std::lerp(by_overlaps, by_seeds, std::clamp((by_seeds - kLow) / (kHigh - kLow), 0.0F, 1.0F));
    }
};

struct EdgeLists {
    std::vector<Edge> overlaps;
    std::vector<Edge> homologs;
};

bool centred_in(CellRange range, CellRange part) {
    const int centre = (range.first + range.last) / 2;
    return centre >= part.first && centre <= part.last;
}

bool is_homolog(const Overlap& overlap, float match_rate) {
    // The outermost two matches are free: they mark the stretch that is looked at.
    const bool sparse =
        static_cast<float>(overlap.matches - 2) < kHomologShare * match_rate * (overlap.trials - overlap.overhang);
    return sparse && overlap.identical < kUnlikely && overlap.unbroken > kLikely && overlap.in_view &&
           !overlap.two_spots;
}

float mean_intact_share(std::span<const float> intact_shares, std::span<const std::uint16_t> used_cells) {
    double intact = 0;
    double cells = 0;
    for (std::size_t rank = 0; rank < used_cells.size(); ++rank) {
        intact += intact_shares[rank] * static_cast<float>(used_cells[rank]);
        cells += used_cells[rank];
    }
    return static_cast<float>(intact / cells);
}

/// Turns judged candidates into edges, and into what they tell of their reads' places.
class Weigher {
public:
    Weigher(const Candidates& candidates, const Layout& layout, const Items& items, std::span<const CellRange> parts)
        : used_cells_(candidates.used_cells), layout_(layout), items_(items), parts_(parts) {}

    float length_of(std::uint32_t rank) const { return static_cast<float>(items_.lengths[layout_.item(rank)]); }

    void note(const End& end, Place& place) const {
        const Overlap& overlap = end.overlap;
        if (overlap.identical <= kLikely || !is_trusted(overlap)) return;
        if (soundness(overlap) > kLikely) {
            place.covered += bases(overlap, overlap.span);
            place.copies += overlap.copies * static_cast<float>(overlap.matches);
            place.matches += static_cast<float>(overlap.matches);
        } else if (3 * matched_bases(overlap) >= length_of(end.rank())) {
            const Edge resort = edge(overlap, kLastResort * overlap.identical * matched_bases(overlap));
            if (resort.weight <= place.last_resort.weight) return;
            place.last_resort = resort;
            place.last_resort_copies = overlap.copies;
        }
    }

    void add_edge(const Overlap& overlap, std::span<const float> intact_shares, EdgeLists& edges) const {
        if (!is_trusted(overlap)) return;
        if (soundness(overlap) > kLikely) {
            edges.overlaps.push_back(edge(overlap, soundness(overlap) * bases(overlap, overlap.span)));
        } else if (matched_bases(overlap) > kParalogLength &&
                   is_homolog(overlap, intact_shares[overlap.query] * intact_shares[overlap.target])) {
            edges.homologs.push_back(edge(overlap, matched_bases(overlap) - kParalogLength));
        }
    }

private:
    static float soundness(const Overlap& overlap) { return overlap.identical * overlap.unbroken; }
    bool is_trusted(const Overlap& overlap) const {
        return centred_in(overlap.on_query, parts_[overlap.query]) &&
               centred_in(overlap.on_target, parts_[overlap.target]);
    }
    /// Before runs were collapsed, in so many cells of the query.
    float bases(const Overlap& overlap, int cells) const {
        return length_of(overlap.query) / static_cast<float>(used_cells_[overlap.query]) * static_cast<float>(cells);
    }
    float matched_bases(const Overlap& overlap) const {
        return bases(overlap, overlap.on_query.last - overlap.on_query.first);
    }
    Edge edge(const Overlap& overlap, float bases) const {
        return {layout_.item(overlap.query), layout_.item(overlap.target), bases * overlap.uniqueness};
    }

    std::span<const std::uint16_t> used_cells_;
    const Layout& layout_;
    const Items& items_;
    std::span<const CellRange> parts_;
};

}  // namespace

OverlapGraphs build_graphs(Candidates candidates, const Layout& layout, const Items& items) {
    auto ends = std::make_unique<Ends>(candidates, layout);
    const std::vector<float> intact_shares = judge_overlaps(candidates, *ends, layout, items);
    const std::vector<CellRange> parts = find_trusted_parts(candidates, *ends, layout);
    const Weigher weigher(candidates, layout, items, parts);
    std::vector<Place> places(items.size());
    ends->for_each([&](const End& end) { weigher.note(end, places[end.rank()]); });
    ends.reset();

    OverlapGraphs graphs;
    graphs.depths.resize(items.size());
    const float mean_intact = mean_intact_share(intact_shares, candidates.used_cells);
    std::vector<std::vector<Edge>> overlaps(layout.block_count());
    std::vector<std::vector<Edge>> homologs(layout.block_count());
    parallel_for(layout.block_count(), [&](std::size_t block) {
        EdgeLists own;
        for (const Overlap& overlap : std::exchange(candidates.by_block[block], {}))
            weigher.add_edge(overlap, intact_shares, own);
        for (std::uint32_t rank = layout.first_rank(block); rank < layout.first_rank(block + 1); ++rank) {
            const Place& place = places[rank];
            if (place.matches == 0 && place.last_resort.weight > 0) own.overlaps.push_back(place.last_resort);
            graphs.depths[layout.item(rank)] = place.depth(weigher.length_of(rank), mean_intact);
        }
        overlaps[block] = std::move(own.overlaps);
        homologs[block] = std::move(own.homologs);
    });
    for (std::uint32_t rank = 0; rank < items.size(); ++rank) {
        graphs.chimeras += parts[rank].last - parts[rank].first < candidates.used_cells[rank] ? 1 : 0;
    }
    malloc_trim(0);  // The graphs' long arrays cannot reuse the many short ones that the candidates had.
    graphs.overlaps = Graph::from_lists(items.size(), std::move(overlaps), Graph::Repeats::max);
    graphs.overlaps.name = "overlaps";
    graphs.homologs = Graph::from_lists(items.size(), std::move(homologs), Graph::Repeats::max);
    graphs.homologs.name = "homologs";
    return graphs;
}

}  // namespace magloom::overlaps
