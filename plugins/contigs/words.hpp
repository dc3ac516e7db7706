#pragma once

#include <cstdint>
#include <span>

namespace magloom::contigs {

inline constexpr unsigned kWordLength = 5;
/// Each word is counted together with its reverse complement.
inline constexpr std::size_t kWordCount = 512;

/// Fills in the square root of each word's frequency, from a KmerTally's counts, and returns the number of words.
/// The root of a small count is too low on average. That is put right, or contigs would group by length.
std::uint32_t root_frequencies(std::span<const std::uint32_t> counts, std::span<float> roots);

}  // namespace magloom::contigs
