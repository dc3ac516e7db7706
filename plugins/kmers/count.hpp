#pragma once

#include <cstdint>

#include "magloom/artifacts/kmer_counts.hpp"
#include "magloom/artifacts/reads.hpp"
#include "magloom/context.hpp"

namespace magloom::kmers {

/// Counts every canonical k-mer exactly, up to KmerCounts::kMost. Throws InputError if the table would not fit.
KmerCounts count_kmers(const Reads& reads, unsigned k, std::uint64_t memory_limit, Context* progress = nullptr);

}  // namespace magloom::kmers
