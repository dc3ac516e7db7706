#include "links.hpp"

#include <algorithm>
#include <map>

namespace magloom::contigs {
namespace {

constexpr std::size_t kMaxDegree = 12;
constexpr std::size_t kMaxClassedSources = 3;

/// Zero if there is no such link.
float weight_between(const Graph& graph, std::uint32_t from, std::uint32_t to) {
    const auto neighbours = graph.neighbours(from);
    const auto found = std::ranges::lower_bound(neighbours, to);
    return found != neighbours.end() && *found == to ? graph.neighbour_weights(from)[found - neighbours.begin()] : 0;
}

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

}  // namespace

Links combine_links(const Features& features, std::span<const Graph* const> sources) {
    std::vector<Edge> edges;
    for (const Graph* source : sources) {
        const auto bars = weight_bars(*source);
        for (std::uint32_t from = 0; from < source->size(); ++from) {
            for (auto entry = source->offsets[from]; entry < source->offsets[from + 1]; ++entry) {
                const auto to = source->targets[entry];
                if (from < to && source->weights[entry] > std::max(bars[from], bars[to])) edges.push_back({from, to});
            }
        }
    }
    Links links;
    links.graph = Graph::from_edges(features.size(), edges);
    const Graph& graph = links.graph;

    std::map<std::array<int, kMaxClassedSources + 2>, std::uint16_t> class_numbers;
    for (std::uint32_t from = 0; from < graph.size(); ++from) {
        for (const auto to : graph.neighbours(from)) {
            std::array<int, kMaxClassedSources + 2> traits{};
            traits[0] = clamped_log2(static_cast<float>(std::max(graph.degree(from), graph.degree(to))) / 3, -1, 1);
            traits[1] = depth_mismatch(features.views[kAbundance], from, to);
            for (std::size_t source = 0; source < std::min(sources.size(), kMaxClassedSources); ++source) {
                const float weight = weight_between(*sources[source], from, to);
                traits[2 + source] = weight > 0 ? 4 + clamped_log2(weight, -3, 3) : 0;
            }
            const auto next = static_cast<std::uint16_t>(class_numbers.size());
            links.classes.push_back(class_numbers.try_emplace(traits, next).first->second);
            const auto back = graph.neighbours(to);
            links.reverse.push_back(graph.offsets[to] + (std::ranges::lower_bound(back, from) - back.begin()));
        }
    }
    links.class_count = class_numbers.size();
    std::ranges::fill(links.graph.weights, 0.5F);
    return links;
}

}  // namespace magloom::contigs
