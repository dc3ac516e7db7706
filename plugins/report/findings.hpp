#pragma once

#include <map>

#include "contents.hpp"

namespace magloom::report {

/// A sign of trouble, and what to try.
struct Finding {
    std::string observation;
    std::string advice;
};

/// The steps' warnings, then whatever looks wrong in the bins themselves.
std::vector<Finding> findings(const Run& run);

/// What stayed unbinned, by the reason given.
std::map<std::string, Amount> unbinned_by_reason(const Run& run);

Changes changes(const Items& items, const Labels& previous, const Labels& bins);

}  // namespace magloom::report
