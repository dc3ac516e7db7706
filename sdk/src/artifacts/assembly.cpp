#include "magloom/artifacts/assembly.hpp"

namespace magloom {

Graph Assembly::contigs_and_segments() const {
    const auto first_segment = static_cast<std::uint32_t>(contig_count());
    const auto list_path = [&](std::uint32_t contig, std::vector<Edge>& edges) {
        for (const Strand step : path(contig)) edges.push_back({contig, first_segment + step.segment()});
    };
    return Graph::gather(contig_count() + segment_count(), contig_count(), list_path);
}

}  // namespace magloom
