#pragma once

#include <string>

#include "magloom/artifacts/labels.hpp"
#include "magloom/context.hpp"
#include "scores.hpp"

namespace magloom::evaluate {

ReportSection overall_section(const Scores& scores);
ReportSection bins_section(const Scores& scores, const Labels& bins, const Labels& genomes);

/// The section's table in aligned columns, and then its text, for a terminal.
std::string as_text(const ReportSection& section);

std::string as_json(const Scores& scores, const Labels& bins, const Labels& genomes);

}  // namespace magloom::evaluate
