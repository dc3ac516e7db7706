#pragma once

#include <string>
#include <vector>

#include "listing.hpp"
#include "magloom/artifacts/assembly.hpp"

namespace magloom::bins {

/// What to do with a sequence that a listing puts into two groups.
enum class Conflicts { refuse, unbin };

/// The listing's groups, on the contigs that it was read with. Throws InputError if it bins a name that is not theirs.
/// With an assembly whose segments are the contigs, the names may be the segments', such as NODE_7 of MEGAHIT's FASTG.
Labels label_contigs(const Listing& listing, const Items& contigs, const Assembly* assembly, Conflicts conflicts,
                     std::vector<std::string>& notes);

/// The sequences that the listing puts into a group, once each. A length that is not stated is taken from `known`,
/// which it must have been read with.
Listing distinct_rows(Listing listing, const Items* known, Conflicts conflicts, std::vector<std::string>& notes);

}  // namespace magloom::bins
