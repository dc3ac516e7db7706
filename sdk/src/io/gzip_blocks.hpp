#pragma once

#include <cstdint>
#include <optional>

#include "gzip_inflater.hpp"

namespace magloom {

/// The first bit of a gzip file, in the megabyte from byte `offset`, at which a block of text seems to start. Nothing
/// marks such a place, so the caller must confirm the guess. It misses blocks that are stored, have the fixed codes
/// or end a member.
std::optional<std::uint64_t> guess_gzip_block(const GzipInflater::ReadAt& read_at, std::uint64_t offset);

}  // namespace magloom
