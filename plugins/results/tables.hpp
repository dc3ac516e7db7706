#pragma once

#include <string>
#include <vector>

#include "magloom/artifacts/items.hpp"
#include "magloom/artifacts/labels.hpp"
#include "magloom/bin_summary.hpp"

/// The tables of a binning. Every group of `bins` has a name. docs/outputs.md gives the columns.
namespace magloom::results {

void write_membership(const std::string& path, const Items& items, const Labels& bins);

/// `previous` may be null.
void write_assignments(const std::string& path, const Items& items, const Labels& bins, const Labels* previous);

void write_summary(const std::string& path, const Labels& bins, const std::vector<BinSummary>& summaries,
                   const std::vector<std::string>& sample_names);

/// The Bioboxes binning format, which AMBER reads.
void write_cami(const std::string& path, const Items& items, const Labels& bins, const std::string& sample);

/// A table of the bins as MultiQC's custom content.
void write_multiqc(const std::string& path, const Labels& bins, const std::vector<BinSummary>& summaries);

/// Such as "too short: 120; no cluster: 4".
std::string tally_reasons(const Labels& bins);

}  // namespace magloom::results
