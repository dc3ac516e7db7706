#include "magloom/io/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "magloom/error.hpp"

namespace magloom {
namespace {

constexpr std::size_t kBufferBytes = std::size_t{1} << 16;

void write_all(const Descriptor& file, std::string_view bytes, const std::string& path) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(file.number(), bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) refuse_writing(path);
        if (written > 0) bytes.remove_prefix(written);
    }
}

}  // namespace

OutputFile::OutputFile(std::string path, Mode mode)
    : path_(std::move(path)),
      descriptor_(
          open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | (mode == Mode::append ? O_APPEND : O_TRUNC), 0666)) {
    if (!descriptor_.is_open()) refuse_writing(path_);
}

OutputFile::~OutputFile() = default;

void OutputFile::write(std::string_view bytes) {
    if (buffer_.size() + bytes.size() < kBufferBytes) {
        buffer_ += bytes;
        return;
    }
    write_all(descriptor_, buffer_, path_);
    buffer_.clear();
    write_all(descriptor_, bytes, path_);
}

void OutputFile::print_erased(fmt::string_view format, fmt::format_args args) {
    fmt::vformat_to(std::back_inserter(buffer_), format, args);
    write({});
}

void OutputFile::close() {
    write_all(descriptor_, buffer_, path_);
    buffer_.clear();
    if (!descriptor_.close()) refuse_writing(path_);
}

void refuse_writing(const std::string& path) {
    throw InputError("{}: cannot be written: {}", path, std::strerror(errno));
}

void write_file(const std::string& path, std::string_view content) {
    OutputFile file(path);
    file.write(content);
    file.close();
}

}  // namespace magloom
