#pragma once

#include <optional>
#include <string>

namespace magloom::assembly {

struct AssemblyFiles {
    std::optional<std::string> contigs;
    std::optional<std::string> graph;
    std::optional<std::string> paths;
};

/// Fills in, from an assembler's output folder, the files that are not `given`. Throws InputError if it has no contigs.
AssemblyFiles find_assembly_files(const std::string& folder, AssemblyFiles given);

}  // namespace magloom::assembly
