#include "components.hpp"

#include <algorithm>

namespace magloom::propagator {

std::vector<Component> find_components(const Graph& graph, std::span<const std::int32_t> labels) {
    std::vector<Component> components;
    std::vector<bool> seen(graph.size());
    for (std::uint32_t root = 0; root < graph.size(); ++root) {
        if (labels[root] >= 0 || seen[root] || graph.degree(root) == 0) continue;
        Component component{{root}, {}};
        seen[root] = true;
        for (std::size_t head = 0; head < component.vertices.size(); ++head) {
            for (const auto neighbour : graph.neighbours(component.vertices[head])) {
                ++component.arcs;
                if (labels[neighbour] >= 0) {
                    component.bins.push_back(labels[neighbour]);
                    continue;
                }
                ++component.inner_arcs;
                if (!seen[neighbour]) component.vertices.push_back(neighbour);
                seen[neighbour] = true;
            }
        }
        if (component.bins.empty()) continue;
        std::ranges::sort(component.bins);
        component.bins.erase(std::unique(component.bins.begin(), component.bins.end()), component.bins.end());
        components.push_back(std::move(component));
    }
    return components;
}

}  // namespace magloom::propagator
