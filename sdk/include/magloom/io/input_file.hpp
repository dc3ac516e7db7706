#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace magloom {

/// The bytes of a local file or pipe, inflated if it is gzip or bgzip. "-" is standard input; a URL is just a file
/// name. Every fault, a compressed file that was cut short included, is an InputError that names the file.
class InputFile {
public:
    explicit InputFile(const std::string& path);
    InputFile(InputFile&&) noexcept;
    ~InputFile();

    /// Fills the buffer, unless the file ends first. Returns the number of bytes read.
    std::size_t read(char* buffer, std::size_t size);

    const std::string& path() const;
    /// True for SAM, BAM and CRAM, which AlignmentFile decodes.
    bool holds_alignments() const;
    /// Bytes taken from the file so far, before inflation: progress towards stored_size(path).
    std::uint64_t position() const;

private:
    friend class AlignmentFile;
    struct State;
    std::unique_ptr<State> state_;
};

/// The size of a regular file, and 0 for anything else.
std::uint64_t stored_size(const std::string& path);

/// True for a pipe or standard input, which can be read only once.
bool is_stream(const std::string& path);

}  // namespace magloom
