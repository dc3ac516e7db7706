#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bgzf_runs.hpp"
#include "gzip_bookmarks.hpp"
#include "gzip_inflater.hpp"
#include "gzip_stretch_reader.hpp"
#include "thread_share.hpp"

namespace magloom {

/// Reads gzip in the fastest way that the file and the threads allow: by bgzip's blocks, from bookmarks, in stretches,
/// or on one thread. The text is the same, and so is the message if the file is damaged.
class GzipReader {
public:
    /// In bytes. Tests make them small.
    struct Sizes {
        std::uint64_t least_file = 32 << 20;  ///< A smaller one does not repay the buffers.
        std::size_t least_stretch = 4 << 20;
        std::size_t round = 128 << 20;  ///< Of all stretches. The longer one is, the less is inflated twice.
    };
    /// `file_size` is 0 for a source that can only be read in order.
    GzipReader(std::string path, ReadAt read_file, std::uint64_t file_size, Sizes sizes);
    GzipReader(const GzipReader&) = delete;

    /// Call it before read(), if the source is in order and is this file of bgzip.
    void expect_blocks(hFILE* file) { blocks_file_ = file; }
    /// Call either before read(), with the file that holds the bookmarks.
    void leave_bookmarks(std::string path) { bookmarks_to_leave_ = std::move(path); }
    void follow_bookmarks(std::string path) { follower_.emplace(std::move(path), path_, read_file_, sizes_.round); }

    const std::optional<std::string>& bookmarks_to_leave() const { return bookmarks_to_leave_; }

    /// InputFile::read().
    std::size_t read(char* buffer, std::size_t size);
    /// As those of InputFile.
    std::uint64_t ready_end() const { return round_end_; }
    std::size_t read_at(std::uint64_t offset, char* buffer, std::size_t size) const;
    void skip_to(std::uint64_t offset) { offset_ = offset; }
    /// The bytes of a stored file that a first reading has inflated.
    std::uint64_t position() const;

private:
    void start();
    std::vector<std::string_view> inflate_blocks();
    void take_round();

    std::string path_;
    ReadAt read_file_;
    std::uint64_t file_size_;
    Sizes sizes_;
    hFILE* blocks_file_ = nullptr;
    std::optional<ThreadShare> share_;
    std::optional<std::string> bookmarks_to_leave_;
    std::optional<BookmarkWriter> writer_;
    // One of these four reads.
    std::optional<BgzfRuns> blocks_;
    std::optional<BookmarkFollower> follower_;
    std::optional<GzipStretchReader> stretches_;
    std::optional<GzipInflater> inflater_;
    std::vector<std::vector<std::uint8_t>> block_texts_;
    std::vector<std::string_view> round_;
    // These count in the text.
    std::uint64_t round_begin_ = 0;
    std::uint64_t round_end_ = 0;
    std::uint64_t offset_ = 0;
};

}  // namespace magloom
