#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "community.hpp"

/// What an assembler, an aligner and a first binner would make of short reads, without running any of them.
namespace magloom::simulate {

struct Contig {
    std::string name;
    const Genome* genome;
    std::size_t begin;
    std::string_view bases;
};

/// Cuts each genome into contigs, many of them too short for a binner that goes by composition. In genome order.
std::vector<Contig> cut_into_contigs(const std::vector<Genome>& genomes, Random& random);

void write_contigs(const std::vector<Contig>& contigs, const std::string& fasta_path, const std::string& truth_path);

/// Links neighbouring contigs, but for some dead ends, and a few of different genomes, as repeats do.
void write_graph(const std::vector<Contig>& contigs, Random& random, const std::string& path);

/// Bins only the long contigs, and a few of them wrongly.
void write_starting_bins(const std::vector<Contig>& contigs, Random& random, const std::string& path);

struct SamplePaths {
    std::string alignments;
    std::string first_mates;
    std::string second_mates;
};

/// Writes one sample's read pairs as FASTQ and as SAM. A genome's depth is `depth_scale` of its own, give or take.
void write_sample(const std::vector<Contig>& contigs, double depth_scale, Random& random, const SamplePaths& paths);

}  // namespace magloom::simulate
