#pragma once

#include <cstdint>
#include <optional>

#include "gzip_inflater.hpp"

namespace magloom {

inline constexpr std::size_t kGuessReach = std::size_t{1} << 20;

/// The first bit of a gzip file, within kGuessReach of byte `offset`, at which a block of text seems to start. Nothing
/// marks such a place, so the caller must confirm the guess. It misses blocks that are stored, have the fixed codes
/// or end a member.
std::optional<std::uint64_t> guess_gzip_block(const ReadAt& read_at, std::uint64_t offset);

}  // namespace magloom
