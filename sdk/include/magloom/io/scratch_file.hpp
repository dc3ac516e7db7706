#pragma once

#include <atomic>
#include <cstdint>
#include <string>

#include "magloom/io/descriptor.hpp"

namespace magloom {

/// Room for data that does not fit in memory: a file without a name, which vanishes with the object or the process.
/// Any thread may call any member.
class ScratchFile {
public:
    explicit ScratchFile(std::string directory);
    ScratchFile(const ScratchFile&) = delete;
    ScratchFile& operator=(const ScratchFile&) = delete;
    ~ScratchFile();

    /// Returns the offset at which the bytes can be read back.
    std::uint64_t append(const void* data, std::size_t size);
    void read(std::uint64_t offset, void* data, std::size_t size) const;

private:
    std::string directory_;
    Descriptor descriptor_;
    std::atomic<std::uint64_t> size_ = 0;
};

}  // namespace magloom
