#include "overlap_graph.hpp"

#include <algorithm>
#include <cmath>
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

}  // namespace

OverlapGraphs build_graphs(Candidates candidates, const Layout& layout, const Items& items) {
    const std::vector<float> intact_shares = judge_overlaps(candidates, layout, items);
    const std::vector<CellRange> parts = find_trusted_parts(candidates, layout);
    std::vector<Edge> overlaps;
    std::vector<Edge> homologs;
    std::vector<Place> places(items.size());
    const auto length_of = [&](std::uint32_t rank) { return static_cast<float>(items.lengths[layout.item(rank)]); };

    const auto take = [&](const Overlap& overlap) {
        const auto edge = [&](float bases) {
            return Edge{layout.item(overlap.query), layout.item(overlap.target), bases * overlap.uniqueness};
        };
        const float bases_per_cell =
            length_of(overlap.query) / static_cast<float>(candidates.used_cells[overlap.query]);
        const float span = bases_per_cell * static_cast<float>(overlap.span);
        const float matched = bases_per_cell * static_cast<float>(overlap.on_query.last - overlap.on_query.first);
        if (const float sound = overlap.identical * overlap.unbroken; sound > kLikely) {
            overlaps.push_back(edge(sound * span));
            for (Place* place : {&places[overlap.query], &places[overlap.target]}) {
                place->covered += span;
                place->copies += overlap.copies * static_cast<float>(overlap.matches);
                place->matches += static_cast<float>(overlap.matches);
            }
        } else if (overlap.identical > kLikely) {
            const Edge resort = edge(kLastResort * overlap.identical * matched);
            for (const std::uint32_t rank : {overlap.query, overlap.target}) {
                if (3 * matched < length_of(rank) || resort.weight <= places[rank].last_resort.weight) continue;
                places[rank].last_resort = resort;
                places[rank].last_resort_copies = overlap.copies;
            }
        } else if (matched > kParalogLength &&
                   is_homolog(overlap, intact_shares[overlap.query] * intact_shares[overlap.target])) {
            homologs.push_back(edge(matched - kParalogLength));
        }
    };
    for (auto& block : candidates.by_block) {
        for (const Overlap& overlap : std::exchange(block, {})) {
            if (centred_in(overlap.on_query, parts[overlap.query]) &&
                centred_in(overlap.on_target, parts[overlap.target]))
                take(overlap);
        }
    }

    OverlapGraphs graphs;
    graphs.depths.resize(items.size());
    const float mean_intact = mean_intact_share(intact_shares, candidates.used_cells);
    for (std::uint32_t rank = 0; rank < items.size(); ++rank) {
        const Place& place = places[rank];
        if (place.matches == 0 && place.last_resort.weight > 0) overlaps.push_back(place.last_resort);
        graphs.depths[layout.item(rank)] = place.depth(length_of(rank), mean_intact);
        graphs.chimeras += parts[rank].last - parts[rank].first < candidates.used_cells[rank] ? 1 : 0;
    }
    graphs.overlaps = Graph::from_edges(items.size(), overlaps, Graph::Repeats::max);
    graphs.overlaps.name = "overlaps";
    graphs.homologs = Graph::from_edges(items.size(), homologs, Graph::Repeats::max);
    graphs.homologs.name = "homologs";
    return graphs;
}

}  // namespace magloom::overlaps
