#pragma once

#include <optional>
#include <string>

#include "graph_file.hpp"
#include "magloom/artifacts/items.hpp"
#include "magloom/artifacts/reads.hpp"

namespace magloom::assembly {

/// Finds each contig's path: in the file of paths, else among the graph's own paths, else as the segment of its name,
/// else by sequence. Throws InputError, with examples of each side, if the files do not belong together.
Assembly place_contigs(GraphFile file, const std::optional<std::string>& paths_file, const Items& contigs,
                       const Reads& bases);

/// Contigs that lie on no segment, and have no coverage.
Assembly without_graph(std::size_t contig_count);

}  // namespace magloom::assembly
