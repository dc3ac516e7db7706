#pragma once

#include <zlib.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "magloom/random.hpp"
#include "support/catch.hpp"

namespace magloom::test {

inline constexpr int kWithGzipHeader = 16 + MAX_WBITS;

inline Bytef* zlib_input(std::string_view bytes) { return reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data())); }

inline std::string member(std::string_view text, int level = 1, int strategy = Z_DEFAULT_STRATEGY) {
    constexpr int kSmallBlocks = 6;
    z_stream stream{};
    REQUIRE(deflateInit2(&stream, level, Z_DEFLATED, kWithGzipHeader, kSmallBlocks, strategy) == Z_OK);
    std::string file(deflateBound(&stream, text.size()), 0);
    stream.next_in = zlib_input(text);
    stream.avail_in = text.size();
    stream.next_out = reinterpret_cast<Bytef*>(file.data());
    stream.avail_out = file.size();
    REQUIRE(deflate(&stream, Z_FINISH) == Z_STREAM_END);
    file.resize(stream.total_out);
    deflateEnd(&stream);
    return file;
}

/// Of random sizes below `most`, some empty, some with padding.
inline std::string members(std::string_view text, std::size_t most) {
    Random random(3);
    std::string file;
    for (std::size_t size = 0; !text.empty(); text.remove_prefix(size)) {
        size = std::min<std::size_t>(text.size(), random.below(4) == 0 ? 0 : random.below(most));
        file += member(text.substr(0, size)) + std::string(random.below(2), 0);
    }
    return file;
}

}  // namespace magloom::test
