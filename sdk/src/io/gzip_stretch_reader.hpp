#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "gzip_stretch.hpp"

namespace magloom {

/// Inflates a gzip file in rounds, each of a stretch for every thread. It gives only text that one thread would give
/// too, and stops short wherever it cannot be sure of that.
class GzipStretchReader {
public:
    struct Round {
        std::size_t stretches;
        std::size_t text_bytes;  ///< To aim for in each.
    };
    /// `expansion` is a first estimate of the text's size over the file's.
    GzipStretchReader(GzipInflater::ReadAt read_at, std::uint64_t file_size, double expansion,
                      std::function<Round()> plan_round);

    /// The texts of the next stretches, which last until the next call. None once it has stopped.
    std::vector<std::string_view> next_round(std::optional<BookmarkWriter>& writer);

    /// Where one thread must go on after it has stopped.
    const GzipInflater::Block& rest() const { return rest_; }

private:
    std::vector<std::uint64_t> guess_seams(const Round& round) const;

    GzipInflater::ReadAt read_at_;
    std::uint64_t file_size_;
    double expansion_;
    std::function<Round()> plan_round_;
    GzipInflater::Block rest_;
    bool has_stopped_ = false;
    std::vector<GzipStretch> stretches_;
};

}  // namespace magloom
