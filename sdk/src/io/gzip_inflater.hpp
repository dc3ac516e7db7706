#pragma once

#include <isa-l/igzip_lib.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace magloom {

/// Inflates one or more concatenated gzip members with ISA-L, which is several times as fast as htslib's zlib.
class GzipInflater {
public:
    using Source = std::function<std::size_t(char* buffer, std::size_t size)>;
    GzipInflater(std::string path, Source source);

    std::size_t read(char* buffer, std::size_t size);

    /// All that it takes to go on from some place in the text.
    struct Bookmark {
        std::uint64_t offset;  ///< In the source.
        bool in_member;
        inflate_state state;
    };
    void save(Bookmark& bookmark) const;
    /// Call it before read(). The source must start at the bookmark's offset.
    void resume(const Bookmark& bookmark);
    /// Of the last member's text so far.
    std::uint32_t checksum() const { return state_.crc; }

private:
    void top_up();
    bool start_member();

    std::string path_;
    Source source_;
    std::vector<std::uint8_t> input_;
    std::uint64_t taken_ = 0;  ///< From the source.
    inflate_state state_{};
    bool in_member_ = false;
};

}  // namespace magloom
