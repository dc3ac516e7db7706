#pragma once

#include <string>
#include <vector>

#include "magloom/artifacts/items.hpp"
#include "magloom/artifacts/labels.hpp"

namespace magloom::results {

/// Drops empty bins, sorts the rest by falling size, and calls those without a name bin_001, bin_002..., passing over
/// the names in use here or among `reserved`. A prefix and an underscore go before every name.
Labels name_bins(const Items& items, const Labels& bins, const std::vector<std::string>& reserved,
                 const std::string& prefix);

/// The names made safe for files, and distinct even where a file system ignores case.
std::vector<std::string> file_stems(const std::vector<std::string>& names);

}  // namespace magloom::results
