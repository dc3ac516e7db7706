#include "gzip_stretch.hpp"

#include <isa-l/crc.h>
#include <zlib.h>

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

/// The first holds the low byte of each place. The two differ by the high byte plus one, which is never zero.
std::string made_up_window(bool is_twin) {
    std::string window(kWindow, 0);
    for (std::size_t place = 0; place < kWindow; ++place) {
        window[place] = static_cast<char>(is_twin ? place ^ (place / 256 + 1) : place);
    }
    return window;
}

/// The byte that holds bit `end`, and what takes the file's place from that bit on: an empty last block and a trailer.
/// An inflater comes to a clean stop on these only if a block does start there.
std::string made_up_ending(const GzipInflater::ReadAt& read_at, std::uint64_t end) {
    char byte = 0;
    read_at(end / 8, &byte, 1);
    const int last_block = 1 << end % 8;
    const std::size_t zeros = end % 8 + 3 > 8 ? 3 : 2;
    return static_cast<char>((byte & (last_block - 1)) | last_block) + std::string(zeros, 0) + std::string(10, '\xff');
}

/// The file, with `ending` from byte `last` on.
GzipInflater::ReadAt ended_at(const GzipInflater::ReadAt& read_at, std::uint64_t last, std::string ending) {
    return [&read_at, last, ending = std::move(ending)](std::uint64_t offset, char* buffer, std::size_t size) {
        const std::size_t count = offset < last ? read_at(offset, buffer, std::min(size, last - offset)) : 0;
        return offset + count < last ? count : count + ending.copy(buffer + count, size - count, offset + count - last);
    };
}

}  // namespace

bool GzipStretch::inflate(const GzipInflater::ReadAt& read_at, std::uint64_t start, std::uint64_t end,
                          const std::string& window) try {
    static const std::string kMadeUp = made_up_window(false);
    static const std::string kMadeUpTwin = made_up_window(true);
    const GzipInflater::ReadAt source =
        end == GzipInflater::kEndOfFile ? read_at : ended_at(read_at, end / 8, made_up_ending(read_at, end));
    const auto start_after = [&](const std::string& text) {
        return std::make_unique<GzipInflater>("", source, GzipInflater::Block{start, text, {}});
    };
    const auto inflater = start_after(window.empty() ? kMadeUp : window);
    auto twin = window.empty() ? start_after(kMadeUpTwin) : nullptr;
    if (twin && twin_.size() == 0) twin_ = LargeArray<char>(room());
    size_ = twin_size_ = compressed_size_ = 0;
    pieces_.clear();
    for (std::size_t chapter = 0; size_ < room();) {
        const std::size_t wanted = std::min(twin ? kTwinPieceBytes : kPieceBytes, room() - size_);
        const auto [tally, ends_member] = inflater->read_unchecked(text_.data() + size_, wanted);
        if (tally.size == 0 && !ends_member) return true;
        Piece& piece = pieces_.emplace_back(Piece{size_, tally, {}, {}});
        size_ += tally.size;
        compressed_size_ = inflater->offset() - start / 8;
        if (twin) {
            twin_size_ += twin->read_unchecked(twin_.data() + twin_size_, wanted).tally.size;
            const std::size_t last = size_ - std::min(size_, kWindow);
            if (ends_member || text().ends_with({twin_.data() + last, twin_.data() + size_})) twin.reset();
        }
        if (inflater->offset() > end / 8) continue;  // It has come to the made-up ending.
        if (ends_member) {
            read_at(inflater->offset() - sizeof tally, reinterpret_cast<char*>(&piece.trailer.emplace()), sizeof tally);
        }
        if (!twin && tally.size > 0 && size_ >= chapter + BookmarkWriter::kChapterBytes) {
            piece.bookmark = inflater->bookmark();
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
        member.checksum = crc32_combine(member.checksum, piece.tally.checksum, piece.tally.size);
        member.size += piece.tally.size;
        if (piece.bookmark) piece.bookmark->set_member(member);
        if (piece.trailer && std::exchange(member, {}) != *piece.trailer) return {};
    }
    return member;
}

void GzipStretch::leave_bookmarks(BookmarkWriter& writer) {
    for (Piece& piece : pieces_) {
        writer.extend_chapter(piece.tally.size);
        if (piece.bookmark) writer.end_chapter(std::move(piece.bookmark));
    }
}

}  // namespace magloom
