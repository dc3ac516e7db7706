#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "magloom/packed_sequence.hpp"

namespace magloom::kmers {

/// Gives the kmer_slot() of every k-mer of the batch, a few thousand at a time.
void for_each_slot_run(const PackedBatch& batch, unsigned k,
                       const std::function<void(std::span<const std::uint32_t>)>& visit);

}  // namespace magloom::kmers
