#pragma once

#include <cstdint>
#include <span>

#include "magloom/packed_sequence.hpp"

namespace magloom::contigs {

/// 5-mers, each counted together with its reverse complement.
inline constexpr std::size_t kWordCount = 512;

/// Fills in the square root of each word's frequency within [begin, end), and returns the number of words there.
/// The root of a small count is too low on average. That is put right, or contigs would group by length.
std::uint32_t root_frequencies(const PackedSequence& sequence, std::uint32_t begin, std::uint32_t end,
                               std::span<float> roots);

}  // namespace magloom::contigs
