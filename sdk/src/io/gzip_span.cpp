#include "gzip_span.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace magloom {
namespace {

/// The byte that holds bit `end`, and what takes the file's place from that bit on: an empty last block and a trailer.
/// An inflater comes to a clean stop on these only if a block does start there.
std::string made_up_ending(const ReadAt& read_at, std::uint64_t end) {
    char byte = 0;
    read_at(end / 8, &byte, 1);
    const int last_block = 1 << end % 8;
    const std::size_t zeros = end % 8 + 3 > 8 ? 3 : 2;
    return static_cast<char>((byte & (last_block - 1)) | last_block) + std::string(zeros, 0) + std::string(10, '\xff');
}

/// The file, as if it ended at the block at bit `end`.
ReadAt ended_at(const ReadAt& read_at, std::uint64_t end) {
    if (end == kEndOfFile) return read_at;
    return [&read_at, last = end / 8, ending = made_up_ending(read_at, end)](std::uint64_t offset, char* buffer,
                                                                             std::size_t size) {
        const std::size_t count = offset < last ? read_at(offset, buffer, std::min(size, last - offset)) : 0;
        return offset + count < last ? count : count + ending.copy(buffer + count, size - count, offset + count - last);
    };
}

}  // namespace

bool GzipSpan::Piece::continues(GzipInflater::Tally& member) const {
    member += tally;
    return !trailer || std::exchange(member, {}) == *trailer;
}

GzipSpan::GzipSpan(const ReadAt& read_at, std::uint64_t start, const std::string& window, std::uint64_t end)
    : read_at_(read_at),
      end_(end),
      inflater_(std::make_unique<GzipInflater>("", ended_at(read_at, end), GzipInflater::Block{start, window, {}})) {}

std::optional<GzipSpan::Piece> GzipSpan::read(char* buffer, std::size_t size) {
    const auto [tally, ends_member] = inflater_->read_piece(buffer, size, GzipInflater::Trailer::unchecked);
    if (tally.size == 0 && !ends_member) return {};
    Piece piece{tally, {}};
    if (ends_member && !is_in_made_up_ending()) {
        read_at_(offset() - sizeof tally, reinterpret_cast<char*>(&piece.trailer.emplace()), sizeof tally);
    }
    return piece;
}

std::unique_ptr<GzipInflater::Bookmark> GzipSpan::bookmark() const {
    return is_in_made_up_ending() ? nullptr : inflater_->bookmark();
}

const std::string& made_up_window(bool is_twin) {
    static const auto kWindows = [] {
        std::array<std::string, 2> windows;
        for (std::size_t place = 0; place < GzipInflater::kWindowBytes; ++place) {
            windows[0] += static_cast<char>(place);
            windows[1] += static_cast<char>(place ^ (place / 256 + 1));
        }
        return windows;
    }();
    return kWindows[is_twin];
}

}  // namespace magloom
