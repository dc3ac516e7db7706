#include "linker.hpp"

#include <algorithm>
#include <span>
#include <vector>

namespace magloom::pairs {
namespace {

/// The most reads that any stretch of this length holds, on one of the two contigs.
std::size_t fullest_stretch(std::span<MatePair> pairs, int side, std::uint32_t length) {
    std::ranges::sort(pairs, {}, [side](const MatePair& pair) { return pair.positions[side]; });
    std::size_t most = 0;
    for (std::size_t first = 0, last = 0; last < pairs.size(); ++last) {
        while (pairs[last].positions[side] - pairs[first].positions[side] >= length) ++first;
        most = std::max(most, last - first + 1);
    }
    return most;
}

/// The longest among the libraries that these pairs come from.
std::uint32_t insert_size_of(std::span<const MatePair> pairs, const MatePairs& evidence) {
    std::uint32_t longest = 0;
    for (const MatePair& pair : pairs) {
        const std::uint32_t measured = evidence.insert_sizes[pair.library];
        longest = std::max(longest, measured > 0 ? measured : kUsualInsertSize);
    }
    return longest;
}

}  // namespace

Graph link_contigs(const MatePairs& evidence, const LinkRules& rules) {
    std::vector<MatePair> trusted;
    std::ranges::copy_if(evidence.pairs, std::back_inserter(trusted), [&](const MatePair& pair) {
        return pair.quality >= rules.min_quality && (1000 - pair.divergence) / 1000.0 >= rules.min_identity;
    });
    std::ranges::sort(trusted, {}, &MatePair::contigs);

    std::vector<Edge> edges;
    for (auto begin = trusted.begin(), end = begin; begin != trusted.end(); begin = end) {
        while (end != trusted.end() && end->contigs == begin->contigs) ++end;
        const std::span<MatePair> joining(begin, end);
        if (joining.size() < rules.min_pairs) continue;
        const std::uint32_t length = rules.insert_size.value_or(insert_size_of(joining, evidence));
        if (2 * std::min(fullest_stretch(joining, 0, length), fullest_stretch(joining, 1, length)) >= joining.size()) {
            edges.push_back({begin->contigs[0], begin->contigs[1]});
        }
    }
    Graph graph = Graph::from_edges(evidence.contig_count, edges);
    graph.name = "paired ends";
    return graph;
}

}  // namespace magloom::pairs
