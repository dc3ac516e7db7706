#include "gzip_stretch.hpp"

#include <isa-l/crc.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

#include "magloom/error.hpp"
#include "magloom/parallel.hpp"

namespace magloom {
namespace {

constexpr std::size_t kWindow = GzipInflater::kWindowBytes;
constexpr std::size_t kPieceBytes = std::size_t{1} << 20;
constexpr std::size_t kTwinPieceBytes = std::size_t{1} << 17;

}  // namespace

bool GzipStretch::inflate(const ReadAt& read_at, std::uint64_t start, std::uint64_t end,
                          const std::string& window) try {
    GzipSpan span(read_at, start, window.empty() ? made_up_window(false) : window, end);
    std::optional<GzipSpan> twin;
    if (window.empty()) twin.emplace(read_at, start, made_up_window(true), end);
    if (twin && twin_.size() == 0) twin_ = LargeArray<char>(room());
    size_ = twin_size_ = compressed_size_ = 0;
    pieces_.clear();
    for (std::size_t chapter = 0; size_ < room();) {
        const std::size_t wanted = std::min(twin ? kTwinPieceBytes : kPieceBytes, room() - size_);
        const auto next = span.read(text_.data() + size_, wanted);
        if (!next) return true;
        Piece& piece = pieces_.emplace_back(Piece{*next, size_, {}});
        size_ += piece.tally.size;
        compressed_size_ = span.offset() - start / 8;
        if (twin) {
            twin->read(twin_.data() + twin_size_, wanted);
            twin_size_ = size_;
            const std::size_t last = size_ - std::min(size_, kWindow);
            if (piece.trailer || text().ends_with({twin_.data() + last, twin_.data() + size_})) twin.reset();
        }
        if (!twin && size_ >= chapter + BookmarkWriter::kChapterBytes) {
            piece.bookmark = span.bookmark();
            chapter = size_;
        }
    }
    return false;
} catch (const InputError&) {
    return false;
}

void GzipStretch::mend(std::size_t begin, std::size_t end, char* mended) const {
    const auto* const first = reinterpret_cast<const std::uint8_t*>(text_.data());
    const auto* const second = reinterpret_cast<const std::uint8_t*>(twin_.data());
    const char* const true_bytes = true_bytes_.data();
    for (std::size_t i = begin; i < end; ++i) *mended++ = true_bytes[(first[i] ^ second[i]) * 256 + first[i]];
}

std::string GzipStretch::pass_window(std::string_view window) {
    true_bytes_.resize(256);
    std::ranges::iota(true_bytes_, 0);
    true_bytes_ += window;
    const std::size_t begin = size_ - std::min(size_, kWindow);
    std::string next(window.substr(size_ - begin));
    next += text().substr(begin);
    mend(begin, twin_size_, next.data() + kWindow - (size_ - begin));
    return next;
}

void GzipStretch::fill_in() {
    const auto doubtful = std::ranges::lower_bound(pieces_, twin_size_, {}, &Piece::begin) - pieces_.begin();
    parallel_for(doubtful, [&](std::size_t i) {
        Piece& piece = pieces_[i];
        char* const text = text_.data() + piece.begin;
        mend(piece.begin, piece.begin + piece.tally.size, text);
        piece.tally.checksum = crc32_gzip_refl(0, reinterpret_cast<const std::uint8_t*>(text), piece.tally.size);
    });
}

std::optional<GzipInflater::Tally> GzipStretch::check(GzipInflater::Tally member) {
    for (const Piece& piece : pieces_) {
        if (!piece.continues(member)) return {};
    }
    return member;
}

void GzipStretch::leave_bookmarks(BookmarkWriter& writer) {
    for (Piece& piece : pieces_) {
        writer.extend_chapter(piece.tally);
        if (piece.bookmark) writer.end_chapter(std::move(piece.bookmark));
    }
}

}  // namespace magloom
