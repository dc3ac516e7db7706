#pragma once

#include <string>
#include <vector>

#include "magloom/artifacts/paths.hpp"

namespace magloom::samples {

struct ListedFile {
    std::string path;
    std::string sample = {};  ///< Empty if the user named none.
};

/// Each row is a sample, then its files, which are relative to the sheet. A header and further rows of one sample are
/// allowed. Under a header, only the columns that it calls reads count.
std::vector<ListedFile> read_sample_sheet(const std::string& path);

/// Finds the files that hold each other's mates, and gives every file a sample. Files without one are grouped by their
/// names. The result lists each sample's files together, in the order of first mention, and mates side by side.
Paths group_into_samples(const std::vector<ListedFile>& files);

}  // namespace magloom::samples
