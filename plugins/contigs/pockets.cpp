#include "pockets.hpp"

#include "verdicts.hpp"

namespace magloom::contigs {
namespace {

/// In reliable links. A contig of 6 kb with one such link is as likely to stay out as to follow it.
constexpr float kLeastReluctance = 0.15F;
constexpr float kReluctancePerBase = 1.5e-4F;

}  // namespace

Pockets find_pockets(const Items& contigs, std::span<const std::uint8_t> circular, const Graph& links,
                     const Labels& bins) {
    Pockets pockets{{}, Matrix(contigs.size(), 1)};
    std::vector<bool> closed(bins.group_count());
    for (std::size_t contig = 0; contig < contigs.size(); ++contig) {
        const std::string_view reason = bins.reason(contig);
        if (is_chromosome(contigs, circular, contig) || reason == kKeptUnchecked) closed[bins.groups[contig]] = true;
        if (reason != kFitsNoBin) continue;
        pockets.reluctance(contig, 0) =
            kLeastReluctance + kReluctancePerBase * static_cast<float>(contigs.lengths[contig]);
    }
    const auto is_open = [&](std::size_t contig) { return pockets.reluctance(contig, 0) > 0; };
    const auto may_join = [&](std::size_t contig, std::size_t other) {
        return is_open(contig) && (is_open(other) || (bins.groups[other] != kNone && !closed[bins.groups[other]]));
    };
    std::vector<Edge> edges = links.edges();
    std::erase_if(edges,
                  [&](const Edge& link) { return !may_join(link.from, link.to) && !may_join(link.to, link.from); });
    pockets.links = Graph::from_edges(contigs.size(), edges);
    pockets.links.name = "links of contigs that fit no bin";
    return pockets;
}

}  // namespace magloom::contigs
