#include "links.hpp"

#include <algorithm>

#include "magloom/parallel.hpp"

namespace magloom::contigs {
namespace {

constexpr std::size_t kMaxDegree = 12;
constexpr std::size_t kMaxClassedSources = 3;

/// The weight that a link of each contig must exceed, so that at most kMaxDegree do.
std::vector<float> weight_bars(const Graph& graph) {
    std::vector<float> bars(graph.size());
    std::vector<float> weights;
    for (std::size_t contig = 0; contig < graph.size(); ++contig) {
        if (graph.degree(contig) <= kMaxDegree) continue;
        weights.assign(graph.neighbour_weights(contig).begin(), graph.neighbour_weights(contig).end());
        std::ranges::nth_element(weights, weights.begin() + kMaxDegree, std::greater<>());
        bars[contig] = std::max(0.0F, weights[kMaxDegree]);
    }
    return bars;
}

int clamped_log2(float value, int lowest, int highest) { return std::clamp(std::ilogb(value), lowest, highest); }

int depth_mismatch(const View& abundance, std::uint32_t from, std::uint32_t to) {
    if (!abundance.knows(from) || !abundance.knows(to)) return 0;
    return std::abs(abundance.means(from, 0) - abundance.means(to, 0)) > 0.5F ? 1 : 0;
}

Graph strongest_links(std::size_t contig_count, std::span<const Graph* const> sources) {
    std::vector<std::vector<float>> bars(sources.size());
    std::ranges::transform(sources, bars.begin(), [](const Graph* source) { return weight_bars(*source); });
    return Graph::gather(contig_count, contig_count, [&](std::uint32_t from, std::vector<Edge>& edges) {
        for (std::size_t i = 0; i < sources.size(); ++i) {
            for (auto entry = sources[i]->offsets[from]; entry < sources[i]->offsets[from + 1]; ++entry) {
                const auto to = sources[i]->targets[entry];
                if (from < to && sources[i]->weights[entry] > std::max(bars[i][from], bars[i][to]))
                    edges.push_back({from, to});
            }
        }
    });
}

/// Two bits for how busy the link's ends are, one for unlike depths, and three for its weight in each source.
std::uint16_t traits_of(const Features& features, const Graph& graph, std::span<const Graph* const> sources,
                        Edge link) {
    const auto degree = static_cast<float>(std::max(graph.degree(link.from), graph.degree(link.to)));
    int traits =
        2 * (1 + clamped_log2(degree / 3, -1, 1)) + depth_mismatch(features.views[kAbundance], link.from, link.to);
    for (const Graph* source : sources.first(std::min(sources.size(), kMaxClassedSources))) {
        const float weight = source->weight_between(link.from, link.to);
        traits = 8 * traits + (weight > 0 ? 4 + clamped_log2(weight, -3, 3) : 0);
    }
    return static_cast<std::uint16_t>(traits);
}

}  // namespace

Links combine_links(const Features& features, std::span<const Graph* const> sources) {
    Links links;
    links.graph = strongest_links(features.size(), sources);
    const Graph& graph = links.graph;
    links.classes.resize(graph.targets.size());
    links.reverse.resize(graph.targets.size());
    parallel_chunks(graph.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (auto from = static_cast<std::uint32_t>(begin); from < end; ++from) {
            for (auto entry = graph.offsets[from]; entry < graph.offsets[from + 1]; ++entry) {
                const auto to = graph.targets[entry];
                links.classes[entry] = traits_of(features, graph, sources, {from, to});
                const auto back = graph.neighbours(to);
                links.reverse[entry] = graph.offsets[to] + (std::ranges::lower_bound(back, from) - back.begin());
            }
        }
    });
    // Few sets of traits occur, so those that do are numbered without gaps.
    std::vector<std::uint16_t> numbers(UINT16_MAX + 1);
    for (std::uint16_t& kind : links.classes) {
        if (numbers[kind] == 0) numbers[kind] = static_cast<std::uint16_t>(++links.class_count);
        kind = numbers[kind] - 1;
    }
    std::ranges::fill(links.graph.weights, 0.5F);
    return links;
}

}  // namespace magloom::contigs
