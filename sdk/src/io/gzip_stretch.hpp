#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gzip_bookmarks.hpp"
#include "gzip_span.hpp"
#include "magloom/large_array.hpp"

namespace magloom {

/// The text between two blocks of a gzip file, inflated before the text that precedes it is known.
///
/// Blocks copy from the window, the 32 KiB before them. So the stretch is inflated twice, after two made-up windows
/// that differ at every place. Where the two texts agree, the byte is the true one. Elsewhere the pair of bytes tells
/// which place of the window was copied. Once they have agreed for a whole window, one inflation is enough.
class GzipStretch {
public:
    /// `room` is the most text that it holds.
    explicit GzipStretch(std::size_t room) : text_(room) {}

    /// Between the blocks at two bits. `window` is empty if it is not known.
    /// False if the data is damaged, no block starts at `end`, or the text does not fit.
    bool inflate(const ReadAt& read_at, std::uint64_t start, std::uint64_t end, const std::string& window);

    /// Learns the true window, and returns the one that follows the stretch.
    std::string pass_window(std::string_view window);
    /// Mends the bytes that were copied from the window. Call it after pass_window().
    void fill_in();
    /// Carries the tally of a member across the stretch. Nothing if one that ends in it has a wrong trailer.
    std::optional<GzipInflater::Tally> check(GzipInflater::Tally member);
    /// Call it once, after check().
    void leave_bookmarks(BookmarkWriter& writer);

    std::string_view text() const { return {text_.data(), size_}; }
    std::size_t room() const { return text_.size(); }
    /// How much of the text was inflated twice.
    std::size_t twin_size() const { return twin_size_; }
    /// The text's size over that of the data it came from.
    double expansion() const { return static_cast<double>(size_ + 1) / static_cast<double>(compressed_size_ + 1); }

private:
    struct Piece : GzipSpan::Piece {
        std::size_t begin;
        std::unique_ptr<GzipInflater::Bookmark> bookmark;  ///< At its end.
    };

    void mend(std::size_t begin, std::size_t end, char* mended) const;

    LargeArray<char> text_;
    LargeArray<char> twin_;
    std::size_t size_ = 0;
    std::size_t twin_size_ = 0;
    std::uint64_t compressed_size_ = 0;
    std::vector<Piece> pieces_;
    std::string true_bytes_;  ///< By the pair of bytes in the two texts.
};

}  // namespace magloom
