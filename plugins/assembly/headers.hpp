#pragma once

#include <string>

#include "magloom/artifacts/assembly.hpp"
#include "magloom/artifacts/items.hpp"

namespace magloom::assembly {

/// Records the coverage and circularity that assemblers write into the headers of a FASTA file of contigs.
/// A pipe has been read already, so then only the names are used.
void add_header_facts(const std::string& fasta, const Items& contigs, Assembly& assembly);

}  // namespace magloom::assembly
