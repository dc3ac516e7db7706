#pragma once

#include "features.hpp"
#include "magloom/artifacts/graph.hpp"

namespace magloom::contigs {

/// All sources of links as one graph. Links that look alike form a class, whose reliability is learned from the sample.
struct Links {
    Graph graph;  ///< A weight is the reliability of its class: the chance that the link is no accident.
    std::vector<std::uint64_t> reverse;  ///< Where each entry of graph.targets stands at its other end.
    std::vector<std::uint16_t> classes;  ///< Of each entry of graph.targets.
    std::size_t class_count = 0;
};

/// A class is a link's strength in each source, how busy its ends are, and whether their depths agree.
/// A contig keeps only its strongest links, so that a repeat does not join all who pass through it.
Links combine_links(const Features& features, std::span<const Graph* const> sources);

}  // namespace magloom::contigs
