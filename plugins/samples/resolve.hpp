#pragma once

#include <vector>

#include "magloom/artifacts/paths.hpp"
#include "sample_sheet.hpp"

namespace magloom::samples {

/// Finds the files that hold each other's mates, and gives every file a sample. Files without one are grouped by their
/// names. The result lists each sample's files together, in the order of first mention, and mates side by side.
Paths group_into_samples(const std::vector<ListedFile>& files);

}  // namespace magloom::samples
