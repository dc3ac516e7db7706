#pragma once

#include <cstdint>

#include "magloom/artifacts/kmer_counts.hpp"
#include "magloom/artifacts/reads.hpp"
#include "magloom/context.hpp"

namespace magloom::kmers {

/// Counts every canonical k-mer exactly, up to KmerCounts::kMost. Throws InputError if the table would not fit.
KmerCounts count_kmers(const Reads& reads, unsigned k, std::uint64_t memory_limit, Context* progress = nullptr);

/// The number of k-mers that have each count. That of 0 is left at 0.
std::vector<std::uint64_t> spectrum_of(const KmerCounts& counts);

}  // namespace magloom::kmers
