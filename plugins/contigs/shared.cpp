#include "shared.hpp"

#include <algorithm>
#include <numeric>

#include "features.hpp"
#include "magloom/bin_summary.hpp"

namespace magloom::contigs {
namespace {

/// Two genomes seldom agree for longer than an rRNA operon, so a longer contig needs plain evidence from depth.
constexpr std::uint32_t kUsualLength = 5000;

/// One read or pair may be a chimera, and a deep repeat collects many.
float fewest_reads(const Graph* read_links, std::uint32_t contig) {
    if (read_links == nullptr) return 0;
    const auto reads = read_links->neighbour_weights(contig);
    return std::max(2.0F, std::accumulate(reads.begin(), reads.end(), 0.0F) / 50);
}

/// Nearer to the sum of the bins' depths than to the deepest one's, and clearly above that.
bool deep_enough(std::span<const float> samples, std::uint32_t length, const std::vector<std::int32_t>& bins,
                 const std::vector<BinSummary>& summaries) {
    const double depth = std::accumulate(samples.begin(), samples.end(), 0.0);
    double sum = 0;
    double deepest = 0;
    for (const auto bin : bins) {
        sum += summaries[bin].depth;
        deepest = std::max(deepest, summaries[bin].depth);
    }
    return depth > (sum + deepest) / 2 && depth > (length <= kUsualLength ? 1.2 : 1.6) * deepest;
}

}  // namespace

std::vector<SharedContig> find_shared(const Items& contigs, const Labels& bins, const Matrix* depth,
                                      const Graph* junctions, const Graph* read_links) {
    const auto summaries = summarize_bins(contigs, bins, depth);
    std::vector<SharedContig> shared;
    for (std::uint32_t contig = 0; contig < contigs.size(); ++contig) {
        std::vector<std::int32_t> linked;
        if (bins.groups[contig] != kNone) linked.push_back(bins.groups[contig]);
        for (const auto& [graph, min_weight] :
             {std::pair(junctions, 0.0F), std::pair(read_links, fewest_reads(read_links, contig))}) {
            for (std::size_t i = 0; graph != nullptr && i < graph->degree(contig); ++i) {
                const auto other = graph->neighbours(contig)[i];
                if (graph->neighbour_weights(contig)[i] < min_weight || contigs.lengths[other] < kAnchorLength)
                    continue;
                if (bins.groups[other] != kNone) linked.push_back(bins.groups[other]);
            }
        }
        std::ranges::sort(linked);
        linked.erase(std::unique(linked.begin(), linked.end()), linked.end());
        if (linked.size() < 2) continue;
        if (depth != nullptr ? deep_enough(depth->row(contig), contigs.lengths[contig], linked, summaries)
                             : contigs.lengths[contig] <= kUsualLength) {
            shared.push_back({contig, std::move(linked)});
        }
    }
    return shared;
}

}  // namespace magloom::contigs
