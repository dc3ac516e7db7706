#include "magloom/io/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <functional>

#include "input_state.hpp"
#include "magloom/error.hpp"
#include "magloom/parallel.hpp"

namespace magloom {
namespace {

GzipReader::Sizes gzip_sizes;

}  // namespace

InputFile::InputFile(const std::string& path) : InputFile(path, path == "-" ? STDIN_FILENO : -1) {}

// The file is opened here, because htslib would take "https:" or "s3:" in a name for an address.
InputFile::InputFile(const std::string& path, int descriptor) : state_(std::make_unique<State>()) {
    State& state = *state_;
    state.path = path;
    state.descriptor = descriptor >= 0 ? dup(descriptor) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (state.descriptor >= 0) state.raw.reset(hdopen(state.descriptor, "r"));
    if (!state.raw || hts_detect_format(state.raw.get(), &state.format) != 0) refuse_reading(path);
    const htsCompression compression = state.format.compression;
    if (compression == bzip2_compression || compression == xz_compression || compression == zstd_compression) {
        throw InputError("{}: is compressed with bzip2, xz or zstd; unpack it, or use gzip", path);
    }
    if (compression != gzip && compression != bgzf) return;
    const std::uint64_t file_size = compression == gzip ? stored_size(path) : 0;
    const auto read_at = [&state, file_size](std::uint64_t offset, char* buffer, std::size_t size) {
        return file_size > 0 ? state.read_at(offset, buffer, size) : state.read_raw(buffer, size);
    };
    state.gzip = std::make_unique<GzipReader>(path, read_at, file_size, gzip_sizes);
    if (compression == bgzf) state.gzip->expect_blocks(state.raw.get());
}

InputFile::InputFile(std::unique_ptr<State> state) : state_(std::move(state)) {}
InputFile::InputFile(InputFile&&) noexcept = default;
InputFile::~InputFile() = default;

std::size_t InputFile::State::read_raw(char* buffer, std::size_t size) const {
    const ssize_t count = hread(raw.get(), buffer, size);
    if (count < 0) refuse_reading(path);
    return count;
}

std::size_t InputFile::read(char* buffer, std::size_t size) {
    State& state = *state_;
    if (state.section) return state.section->read(buffer, size);
    return state.gzip ? state.gzip->read(buffer, size) : state.read_raw(buffer, size);
}

std::optional<std::string> InputFile::State::bookmark_path(const std::string& folder) const {
    struct stat file{};
    if (format.compression != ::gzip || is_stream(path) || fstat(descriptor, &file) != 0) return {};
    return fmt::format("{}/bookmarks-{:x}-{:x}-{:x}-{:x}.{:x}", folder, file.st_dev, file.st_ino, file.st_size,
                       file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
}

std::unique_ptr<Cutter> InputFile::State::cutter() const {
    const ReadAt read_file = std::bind_front(&State::read_at, this);
    if (format.compression == ::gzip) return gzip_cutter(read_file, gzip->bookmarks_to_leave());
    return format.compression == no_compression ? plain_cutter(read_file) : nullptr;
}

void InputFile::leave_bookmarks(const std::string& folder) {
    if (worker_count() == 1) return;
    if (auto bookmarks = state_->bookmark_path(folder)) state_->gzip->leave_bookmarks(std::move(*bookmarks));
}

void InputFile::follow_bookmarks(const std::string& folder) {
    auto bookmarks = state_->bookmark_path(folder);
    if (bookmarks && stored_size(*bookmarks) > 0) state_->gzip->follow_bookmarks(std::move(*bookmarks));
}

std::uint64_t InputFile::plain_size() const {
    return state_->format.compression == no_compression && !state_->section ? stored_size(state_->path) : 0;
}

std::size_t InputFile::read_at(std::uint64_t offset, char* buffer, std::size_t size) const {
    return state_->gzip ? state_->gzip->read_at(offset, buffer, size) : state_->read_at(offset, buffer, size);
}

std::uint64_t InputFile::ready_end() const { return state_->gzip ? state_->gzip->ready_end() : plain_size(); }

void InputFile::skip_to(std::uint64_t offset) {
    if (state_->gzip) state_->gzip->skip_to(offset);
}

std::size_t InputFile::State::read_at(std::uint64_t offset, char* buffer, std::size_t size) const {
    std::size_t filled = 0;
    while (filled < size) {
        const ssize_t count = pread(descriptor, buffer + filled, size - filled, static_cast<off_t>(offset + filled));
        if (count == 0) break;
        if (count < 0 && errno != EINTR) refuse_reading(path);
        if (count > 0) filled += count;
    }
    return filled;
}

const std::string& InputFile::path() const { return state_->path; }

bool InputFile::holds_alignments() const {
    const htsExactFormat format = state_->format.format;
    return format == sam || format == bam || format == cram;
}

std::uint64_t InputFile::position() const {
    if (state_->section) return state_->section->position();
    const std::uint64_t in_order = std::max<off_t>(0, lseek(state_->descriptor, 0, SEEK_CUR));
    return state_->gzip ? std::max(in_order, state_->gzip->position()) : in_order;
}

void fit_reading_to(std::uint64_t memory_limit) {
    // A round's buffers may take six times its text in address space.
    gzip_sizes.round = std::min(GzipReader::Sizes{}.round, memory_limit / 16);
}

void refuse_reading(const std::string& path) { throw InputError("{}: cannot be read: {}", path, std::strerror(errno)); }

std::uint64_t stored_size(const std::string& path) {
    struct stat status{};
    return path != "-" && stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

bool is_stream(const std::string& path) {
    struct stat status{};
    return path == "-" || (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

}  // namespace magloom
