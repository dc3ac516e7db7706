#include "gzip_inflater.hpp"

#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "magloom/error.hpp"

namespace magloom {

void GzipInflater::Tally::operator+=(Tally next) {
    checksum = crc32_combine(checksum, next.checksum, next.size);
    size += next.size;
}

GzipInflater::GzipInflater(std::string path, ReadAt read_at)
    : path_(std::move(path)), read_at_(std::move(read_at)), input_(std::size_t{1} << 18) {
    isal_inflate_init(&state_);
    state_.next_in = input_.data();
}

GzipInflater::GzipInflater(std::string path, ReadAt read_at, const Block& start)
    : GzipInflater(std::move(path), std::move(read_at)) {
    taken_ = start.bit / 8;
    if (start.bit == kEndOfFile) read_at_ = [](auto&&...) { return 0; };
    if (start.bit == 0 || start.bit == kEndOfFile) return;
    std::ranges::copy(start.window, input_.begin());
    isal_inflate_set_dict(&state_, input_.data(), start.window.size());
    std::uint8_t first = 0;
    taken_ += read_at_(taken_, reinterpret_cast<char*>(&first), 1);
    state_.read_in = first >> start.bit % 8;
    state_.read_in_length = static_cast<std::int32_t>(8 - start.bit % 8);
    state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
    state_.crc = start.member.checksum;
    state_.total_out = start.member.size;
    in_member_ = true;
}

std::unique_ptr<GzipInflater::Bookmark> GzipInflater::bookmark() const {
    return std::make_unique<Bookmark>(Bookmark{offset(), in_member_, state_});
}

void GzipInflater::resume(const Bookmark& bookmark) {
    taken_ = bookmark.offset;
    in_member_ = bookmark.in_member;
    state_ = bookmark.state;
    state_.next_in = input_.data();
    state_.avail_in = 0;
}

void GzipInflater::top_up() {
    std::memmove(input_.data(), state_.next_in, state_.avail_in);
    state_.next_in = input_.data();
    const std::size_t count =
        read_at_(taken_, reinterpret_cast<char*>(input_.data()) + state_.avail_in, input_.size() - state_.avail_in);
    state_.avail_in += count;
    taken_ += count;
}

bool GzipInflater::start_member() {
    // ISA-L needs a member's header in one piece. Zeros between members are padding, as gzip has it.
    constexpr std::size_t kLongestHeader = 70'000;
    for (;; ++state_.next_in, --state_.avail_in) {
        if (state_.avail_in < kLongestHeader) top_up();
        if (state_.avail_in == 0) return false;
        if (*state_.next_in != 0) break;
    }
    isal_inflate_reset(&state_);
    state_.crc_flag = ISAL_GZIP;
    return in_member_ = true;
}

std::size_t GzipInflater::step(char* buffer, std::size_t size, Trailer trailer) {
    if (state_.avail_in == 0) top_up();
    const bool starved = state_.avail_in == 0;
    const auto room = static_cast<std::uint32_t>(std::min<std::size_t>(size, 1U << 30));
    state_.next_out = reinterpret_cast<std::uint8_t*>(buffer);
    state_.avail_out = room;
    const int status = isal_inflate(&state_);
    if (status != ISAL_DECOMP_OK &&
        (trailer == Trailer::checked || status != ISAL_INCORRECT_CHECKSUM || state_.block_state != ISAL_BLOCK_FINISH)) {
        throw InputError("{}: the gzip data is damaged", path_);
    }
    in_member_ = state_.block_state != ISAL_BLOCK_FINISH;
    if (in_member_ && starved && state_.avail_out > 0) throw InputError("{}: the gzip data is cut short", path_);
    return room - state_.avail_out;
}

std::size_t GzipInflater::read(char* buffer, std::size_t size) {
    std::size_t filled = 0;
    while (filled < size && (in_member_ || start_member())) {
        filled += step(buffer + filled, size - filled, Trailer::checked);
    }
    return filled;
}

GzipInflater::Piece GzipInflater::read_piece(char* buffer, std::size_t size, Trailer trailer) {
    if (!in_member_ && !start_member()) return {};
    Tally before{state_.crc, 0};
    std::uint32_t filled = 0;
    while (filled < size && in_member_) filled += step(buffer + filled, size - filled, trailer);
    // Checksums are linear, so what the text before adds to the member's can be taken out again.
    before += {0, filled};
    return {{state_.crc ^ before.checksum, filled}, !in_member_};
}

}  // namespace magloom
