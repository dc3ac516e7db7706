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
    /// Reads a copy of `descriptor`, which carries the bytes of the pipe at `path`.
    InputFile(const std::string& path, int descriptor);
    InputFile(InputFile&&) noexcept;
    ~InputFile();

    /// Fills the buffer, unless the file ends first. Returns the number of bytes read.
    std::size_t read(char* buffer, std::size_t size);

    /// For a file that a run reads to its end twice. A first reader of gzip leaves bookmarks in the scratch folder,
    /// about 4% of the text, and a later one follows them to inflate on all threads. Call either before read().
    void leave_bookmarks(const std::string& folder);
    void follow_bookmarks(const std::string& folder);

    /// The size of a file that is neither compressed nor a pipe, and 0 for any other.
    std::uint64_t plain_size() const;
    /// read_at() can give the bytes before this offset, which may be 0. In a plain file that is all of them. In gzip it
    /// is those that are inflated already, and that read() has not given yet.
    std::uint64_t ready_end() const;
    /// Reads from `offset`, on any number of threads at once. It does not move position().
    std::size_t read_at(std::uint64_t offset, char* buffer, std::size_t size) const;
    /// Lets read() of gzip go on after the bytes that were taken with read_at().
    void skip_to(std::uint64_t offset);

    const std::string& path() const;
    /// True for SAM, BAM and CRAM, which AlignmentFile decodes.
    bool holds_alignments() const;
    /// Bytes taken from the file so far, before inflation: progress towards stored_size(path).
    std::uint64_t position() const;

private:
    friend class AlignmentFile;
    friend class LineReader;
    friend class SequenceSections;
    struct State;
    explicit InputFile(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

/// The host calls this once. Plain gzip is inflated ahead of its readers within a part of this memory.
void fit_reading_to(std::uint64_t memory_limit);

/// Throws InputError("FILE: cannot be read: CAUSE"), with the cause that errno tells.
[[noreturn]] void refuse_reading(const std::string& path);

/// The size of a regular file, and 0 for anything else.
std::uint64_t stored_size(const std::string& path);

/// True for a pipe or standard input, which can be read only once.
bool is_stream(const std::string& path);

}  // namespace magloom
