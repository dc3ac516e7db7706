#pragma once

#include <string>
#include <vector>

#include "graph_file.hpp"

namespace magloom::assembly {

/// Reads SPAdes' contigs.paths, Flye's assembly_info.txt or metaMDBG's contigpath.tsv, which it tells apart by content.
/// Throws InputError if the paths are not those of this graph.
std::vector<NamedPath> read_paths(const std::string& path, const GraphFile& graph);

}  // namespace magloom::assembly
