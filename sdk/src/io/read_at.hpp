#pragma once

#include <cstdint>
#include <functional>

namespace magloom {

/// Fills the buffer from `offset`, unless the file ends first.
using ReadAt = std::function<std::size_t(std::uint64_t offset, char* buffer, std::size_t size)>;

/// In the place of a bit's number.
inline constexpr std::uint64_t kEndOfFile = UINT64_MAX;

}  // namespace magloom
