#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "gzip_stretch.hpp"

namespace magloom {

/// Inflates a gzip file in rounds, each of a stretch for every thread. It gives only text that one thread would give
/// too, and stops short where it cannot be sure of that, or gains nothing.
class GzipStretchReader {
public:
    /// Stretches grow to about `stretch_bytes` of text. `own_threads` is asked before each round.
    GzipStretchReader(ReadAt read_at, std::uint64_t file_size, std::size_t stretch_bytes,
                      std::function<std::size_t()> own_threads);

    /// The texts of the next stretches, which last until the next call. None once it has stopped.
    std::vector<std::string_view> next_round(std::optional<BookmarkWriter>& writer);

    /// Where one thread must go on after it has stopped.
    const GzipInflater::Block& rest() const { return rest_; }

private:
    std::size_t count_stretches() const;
    std::vector<std::uint64_t> guess_seams() const;

    ReadAt read_at_;
    std::uint64_t file_size_;
    std::size_t stretch_bytes_;
    std::function<std::size_t()> own_threads_;
    GzipInflater::Block rest_;
    bool has_stopped_ = false;
    std::vector<GzipStretch> stretches_;
    std::size_t planned_bytes_ = 0;  ///< For each of them.
    double expansion_ = 4;
    /// The text so far of stretches that did not know their window, and how much of it was inflated twice.
    std::uint64_t blind_bytes_ = 0;
    std::uint64_t twin_bytes_ = 0;
};

}  // namespace magloom
