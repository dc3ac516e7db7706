#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "magloom/io/input_file.hpp"
#include "seeds.hpp"

/// A saved sketch. Numbers are little-endian; a varint has seven bits a byte, the lowest first.
///
///     file   "magloom sketch\n", u32 version, blocks, and a block of no bytes as the end marker
///     block  u32 size of the rest after the checksum, u32 CRC-32 of that rest, then reads
///     read   varint length * 4 + mate, varint seed count, then for each seed: u32 key, varint distance from the last
namespace magloom::depth {

inline constexpr std::uint32_t kSketchVersion = 1;

std::string sketch_file_header();
/// Replaces `block`. An empty sketch gives the end marker.
void encode_block(const Sketch& sketch, std::string& block);

class SketchFileReader {
public:
    /// Throws InputError unless the file is a sketch of this version.
    explicit SketchFileReader(const std::string& path);

    /// False at the end marker.
    bool next(std::string& block);
    std::uint64_t position() const { return file_.position(); }

private:
    InputFile file_;
};

/// Replaces `sketch`. `path` is for the message about a damaged block.
void decode_block(std::string_view block, const std::string& path, Sketch& sketch);

}  // namespace magloom::depth
