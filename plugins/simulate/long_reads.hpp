#pragma once

#include <string>
#include <vector>

#include "community.hpp"

namespace magloom::simulate {

/// Writes reads of circular genomes as FASTQ, in random order, and each read's name, genome and length as a table.
void write_long_reads(const std::vector<Genome>& genomes, double mean_length, double error_rate, Random& random,
                      const std::string& reads_path, const std::string& truth_path);

}  // namespace magloom::simulate
