#pragma once

#include <isa-l/igzip_lib.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "read_at.hpp"

namespace magloom {

/// Inflates one or more concatenated gzip members with ISA-L, which is several times as fast as htslib's zlib.
class GzipInflater {
public:
    static constexpr std::size_t kWindowBytes = ISAL_DEF_HIST_SIZE;

    /// Of some text. A member ends in these eight bytes.
    struct Tally {
        std::uint32_t checksum = 0;
        std::uint32_t size = 0;  ///< Modulo 4 GiB.
        bool operator==(const Tally&) const = default;
        /// Becomes that of both texts in a row.
        void operator+=(Tally next);
    };

    /// The start of a block. Bit 0 stands for the start of the file, and kEndOfFile for its end.
    struct Block {
        std::uint64_t bit = 0;
        std::string window;  ///< The text before it.
        Tally member;        ///< So far.
    };

    /// It asks for the bytes in order.
    GzipInflater(std::string path, ReadAt read_at);
    GzipInflater(std::string path, ReadAt read_at, const Block& start);

    std::size_t read(char* buffer, std::size_t size);

    struct Piece {
        Tally tally;
        bool ends_member;
    };
    enum class Trailer : bool { unchecked, checked };
    /// Like read(), but stops after a member's trailer. `size` is below 4 GiB.
    Piece read_piece(char* buffer, std::size_t size, Trailer trailer);

    /// Of the first byte of the file that is not used yet.
    std::uint64_t offset() const { return taken_ - state_.avail_in; }

    /// All that it takes to go on from some place in the text.
    struct Bookmark {
        std::uint64_t offset;
        bool in_member;
        inflate_state state;
    };
    std::unique_ptr<Bookmark> bookmark() const;
    /// Call it before read().
    void resume(const Bookmark& bookmark);

private:
    void top_up();
    bool start_member();
    std::size_t step(char* buffer, std::size_t size, Trailer trailer);

    std::string path_;
    ReadAt read_at_;
    std::vector<std::uint8_t> input_;
    std::uint64_t taken_ = 0;
    inflate_state state_{};
    bool in_member_ = false;
};

}  // namespace magloom
