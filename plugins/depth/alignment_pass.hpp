#pragma once

#include <string>
#include <vector>

#include "magloom/context.hpp"
#include "tally.hpp"

namespace magloom::depth {

/// Reads each SAM, BAM or CRAM file once, as one sample. All headers are checked against the contigs first.
/// `contig_files` are the FASTA files of the contigs, which only a CRAM needs.
Measurements measure_alignments(const Items& contigs, const std::vector<std::string>& contig_files,
                                const std::vector<std::string>& files, const TallySettings& settings, Context& context);

}  // namespace magloom::depth
