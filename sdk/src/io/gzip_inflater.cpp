#include "gzip_inflater.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "magloom/error.hpp"

namespace magloom {

GzipInflater::GzipInflater(std::string path, Source source)
    : path_(std::move(path)), source_(std::move(source)), input_(std::size_t{1} << 18) {
    isal_inflate_init(&state_);
    state_.next_in = input_.data();
}

void GzipInflater::save(Bookmark& bookmark) const {
    bookmark.offset = taken_ - state_.avail_in;
    bookmark.in_member = in_member_;
    bookmark.state = state_;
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
        source_(reinterpret_cast<char*>(input_.data()) + state_.avail_in, input_.size() - state_.avail_in);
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

std::size_t GzipInflater::read(char* buffer, std::size_t size) {
    std::size_t filled = 0;
    while (filled < size && (in_member_ || start_member())) {
        if (state_.avail_in == 0) top_up();
        const bool starved = state_.avail_in == 0;
        const auto room = static_cast<std::uint32_t>(std::min<std::size_t>(size - filled, 1U << 30));
        state_.next_out = reinterpret_cast<std::uint8_t*>(buffer) + filled;
        state_.avail_out = room;
        if (isal_inflate(&state_) != ISAL_DECOMP_OK) throw InputError("{}: the gzip data is damaged", path_);
        filled += room - state_.avail_out;
        in_member_ = state_.block_state != ISAL_BLOCK_FINISH;
        if (in_member_ && starved && state_.avail_out > 0) throw InputError("{}: the gzip data is cut short", path_);
    }
    return filled;
}

}  // namespace magloom
