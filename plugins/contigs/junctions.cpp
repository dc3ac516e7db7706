#include "junctions.hpp"

#include <algorithm>
#include <numeric>

namespace magloom::contigs {
namespace {

/// An end that may run into more contigs or segments than this lies in a tangle, and says nothing.
constexpr std::size_t kMaxAlternatives = 24;

/// Sorted, distinct values for each key below a bound.
class Lists {
public:
    Lists(std::size_t key_count, std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs) : offsets_(key_count + 1) {
        std::ranges::sort(pairs);
        pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
        for (const auto& [key, value] : pairs) {
            ++offsets_[key + 1];
            values_.push_back(value);
        }
        std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
    }
    std::span<const std::uint32_t> operator[](std::uint32_t key) const {
        return {values_.data() + offsets_[key], offsets_[key + 1] - offsets_[key]};
    }

private:
    std::vector<std::size_t> offsets_;
    std::vector<std::uint32_t> values_;
};

Lists contigs_by_segment(const Assembly& assembly) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
    for (std::uint32_t contig = 0; contig < assembly.contig_count(); ++contig) {
        for (const Strand step : assembly.path(contig)) pairs.emplace_back(step.segment(), contig);
    }
    return {assembly.segment_count(), std::move(pairs)};
}

Lists successors_by_strand(const Assembly& assembly) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
    for (const Link& link : assembly.links) {
        pairs.emplace_back(link.from.code, link.to.code);
        pairs.emplace_back(link.to.flipped().code, link.from.flipped().code);
    }
    return {2 * assembly.segment_count(), std::move(pairs)};
}

/// Walks on through segments that are in no contig. Empty in a tangle.
std::vector<std::uint32_t> contigs_ahead(Strand end, const Lists& owners, const Lists& successors) {
    std::vector<std::uint32_t> strands = {end.code};
    std::vector<std::uint32_t> found;
    const auto add_new = [](std::vector<std::uint32_t>& known, std::span<const std::uint32_t> values) {
        for (const auto value : values) {
            if (std::ranges::find(known, value) == known.end()) known.push_back(value);
            if (known.size() > kMaxAlternatives) return false;
        }
        return true;
    };
    for (std::size_t i = 0; i < strands.size(); ++i) {
        const auto here = owners[Strand{strands[i]}.segment()];
        if (!add_new(found, here)) return {};
        if ((i == 0 || here.empty()) && !add_new(strands, successors[strands[i]])) return {};
    }
    return found;
}

}  // namespace

Graph junction_graph(const Assembly& assembly) {
    const Lists owners = contigs_by_segment(assembly);
    const Lists successors = successors_by_strand(assembly);
    std::vector<Edge> edges;
    for (std::uint32_t contig = 0; contig < assembly.contig_count(); ++contig) {
        const auto path = assembly.path(contig);
        if (path.empty()) continue;
        for (const Strand end : {path.back(), path.front().flipped()}) {
            auto others = contigs_ahead(end, owners, successors);
            std::erase(others, contig);
            for (const auto other : others) edges.push_back({contig, other, 1 / static_cast<float>(others.size())});
        }
    }
    Graph graph = Graph::from_edges(assembly.contig_count(), edges, Graph::Repeats::max);
    graph.name = "assembly graph";
    return graph;
}

}  // namespace magloom::contigs
