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

private:
    void top_up();
    bool start_member();

    std::string path_;
    Source source_;
    std::vector<std::uint8_t> input_;
    inflate_state state_{};
    bool in_member_ = false;
};

}  // namespace magloom
