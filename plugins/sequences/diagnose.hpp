#pragma once

#include <string>

#include "magloom/artifacts/items.hpp"
#include "magloom/artifacts/reads.hpp"

namespace magloom::sequences {

/// If these are short reads, contigs or amplicons and not long shotgun reads, says so and what to run. Else empty.
std::string diagnose_long_reads(const Items& items, const Reads& reads);

}  // namespace magloom::sequences
