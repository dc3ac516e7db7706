#include "magloom/io/scratch_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "magloom/error.hpp"

namespace magloom {
namespace {

/// Repeats pread or pwrite until every byte has moved.
template <class Byte, class Call>
void transfer(Call call, const Descriptor& file, Byte* data, std::size_t size, std::uint64_t offset,
              const std::string& directory) {
    for (std::size_t done = 0; done < size;) {
        const ssize_t moved = call(file.number(), data + done, size - done, static_cast<off_t>(offset + done));
        if (moved > 0) {
            done += moved;
        } else if (moved == 0 || errno != EINTR) {
            throw InputError("{}: a temporary file failed: {}; --scratch names another folder", directory,
                             moved == 0 ? "it ended early" : std::strerror(errno));
        }
    }
}

}  // namespace

ScratchFile::ScratchFile(std::string directory) : directory_(std::move(directory)) {
    std::string name = directory_ + "/spill-XXXXXX";
    descriptor_ = Descriptor(mkstemp(name.data()));
    if (!descriptor_.is_open())
        throw InputError("{}: cannot make a temporary file: {}", directory_, std::strerror(errno));
    unlink(name.c_str());
}

ScratchFile::~ScratchFile() = default;

std::uint64_t ScratchFile::append(const void* data, std::size_t size) {
    const std::uint64_t offset = size_.fetch_add(size);
    transfer(pwrite, descriptor_, static_cast<const char*>(data), size, offset, directory_);
    return offset;
}

void ScratchFile::read(std::uint64_t offset, void* data, std::size_t size) const {
    transfer(pread, descriptor_, static_cast<char*>(data), size, offset, directory_);
}

}  // namespace magloom
