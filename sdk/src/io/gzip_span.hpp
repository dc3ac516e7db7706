#pragma once

#include <memory>
#include <optional>
#include <string>

#include "gzip_inflater.hpp"

namespace magloom {

/// Inflates a gzip file from one block to another, without the checksum of the text before. It hands out what is
/// needed to check the text once that is known.
class GzipSpan {
public:
    struct Piece {
        GzipInflater::Tally tally;
        std::optional<GzipInflater::Tally> trailer;  ///< Of the member that it ends.

        /// Carries the tally of a member across the piece. False if the trailer is wrong.
        bool continues(GzipInflater::Tally& member) const;
    };

    /// `window` is the text before bit `start`. `read_at` must outlive the span.
    GzipSpan(const ReadAt& read_at, std::uint64_t start, const std::string& window, std::uint64_t end);

    /// Fills the buffer, unless a member ends first. Nothing at the end of the span.
    /// Throws InputError if the data is damaged, or no block starts at `end`.
    std::optional<Piece> read(char* buffer, std::size_t size);

    /// Null near the end of the span.
    std::unique_ptr<GzipInflater::Bookmark> bookmark() const;
    std::uint64_t offset() const { return inflater_->offset(); }

private:
    bool is_in_made_up_ending() const { return offset() > end_ / 8; }

    const ReadAt& read_at_;
    std::uint64_t end_;
    std::unique_ptr<GzipInflater> inflater_;
};

/// One of two windows that differ at every place. What comes out alike after both does not depend on the true one.
/// The first holds the low byte of each place. The twin differs from it by the high byte plus one.
const std::string& made_up_window(bool is_twin);

}  // namespace magloom
