#include "junctions.hpp"

#include <algorithm>

namespace magloom::contigs {
namespace {

/// An end that may run into more contigs or segments than this lies in a tangle, and says nothing.
constexpr std::size_t kMaxAlternatives = 24;

/// Sorted, distinct values for each key, as a graph whose vertices are first the values and then the keys.
struct Lists {
    std::uint32_t value_count;
    Graph graph = {};

    Edge entry(std::uint32_t key, std::uint32_t value) const { return {value_count + key, value}; }
    std::span<const std::uint32_t> operator[](std::uint32_t key) const { return graph.neighbours(value_count + key); }
};

Lists successors_by_strand(const Assembly& assembly) {
    Lists lists{static_cast<std::uint32_t>(2 * assembly.segment_count())};
    const auto list = [&](std::uint32_t index, std::vector<Edge>& entries) {
        const Link& link = assembly.links[index];
        entries.push_back(lists.entry(link.from.code, link.to.code));
        entries.push_back(lists.entry(link.to.flipped().code, link.from.flipped().code));
    };
    lists.graph = Graph::gather(4 * assembly.segment_count(), assembly.links.size(), list);
    return lists;
}

/// Walks on through segments that are in no contig. Empty in a tangle.
std::vector<std::uint32_t> contigs_ahead(Strand end, const Lists& owners, const Lists& successors) {
    std::vector<std::uint32_t> strands = {end.code};
    std::vector<std::uint32_t> found;
    const auto add_new = [](std::vector<std::uint32_t>& known, std::span<const std::uint32_t> values) {
        for (const auto value : values) {
            if (!std::ranges::contains(known, value)) known.push_back(value);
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
    const Lists owners{static_cast<std::uint32_t>(assembly.contig_count()), assembly.contigs_and_segments()};
    const Lists successors = successors_by_strand(assembly);
    const auto link_ends = [&](std::uint32_t contig, std::vector<Edge>& edges) {
        const auto path = assembly.path(contig);
        if (path.empty()) return;
        for (const Strand end : {path.back(), path.front().flipped()}) {
            auto others = contigs_ahead(end, owners, successors);
            std::erase(others, contig);
            for (const auto other : others) edges.push_back({contig, other, 1 / static_cast<float>(others.size())});
        }
    };
    Graph graph = Graph::gather(assembly.contig_count(), assembly.contig_count(), link_ends, Graph::Repeats::max);
    graph.name = "assembly graph";
    return graph;
}

}  // namespace magloom::contigs
