#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "magloom/artifacts/assembly.hpp"
#include "magloom/packed_sequence.hpp"

namespace magloom::assembly {

/// A walk through the graph, under the name that a file gives it.
struct NamedPath {
    std::string name;
    std::vector<Strand> steps = {};
    std::optional<std::uint64_t> length = {};
    float coverage = NAN;
    bool circular = false;
};

/// A graph as its file states it, before it is tied to the contigs.
struct GraphFile {
    std::string path;
    Assembly graph;                                           ///< Without the rows of contigs.
    std::vector<PackedSequence> sequences;                    ///< Of each segment; empty ones where the file has none.
    std::vector<std::shared_ptr<const PackedBatch>> storage;  ///< What they point into.
    std::vector<NamedPath> paths;
};

/// Reads GFA 1, FASTG or ASQG, which it tells apart by content.
GraphFile read_graph(const std::string& path);

/// Sorts the links, and keeps one of the two ways to write each.
void normalise_links(std::vector<Link>& links);
bool has_link(const Assembly& graph, Link link);

}  // namespace magloom::assembly
