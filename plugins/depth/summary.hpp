#pragma once

#include <span>
#include <string>

#include "magloom/context.hpp"
#include "tally.hpp"

namespace magloom::depth {

/// A sample with fewer of its reads on the contigs than this has little to do with them.
inline constexpr double kFittingShare = 0.05;

/// Logs a line for each sample, adds their table to the report, and warns of those that look wrong.
void report_samples(const std::string& title, std::span<const SampleSummary> samples, Context& context);

/// Tells of contigs without a depth, as a warning unless all are short.
void warn_of_missing_rows(const Items& contigs, const Matrix& depths, Context& context);

}  // namespace magloom::depth
