#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "read_at.hpp"

namespace magloom {

/// Text that is read in order.
class SectionText {
public:
    virtual ~SectionText() = default;
    /// As InputFile::read().
    virtual std::size_t read(char* buffer, std::size_t size) = 0;
    /// How many bytes of the file it has taken.
    virtual std::uint64_t position() const = 0;
};

/// A place in a stored file from which its text can be read, without what comes before.
struct Cut {
    std::uint64_t bit = 0;
    std::string window;  ///< In gzip, the text before it.
};

/// Gives the text of a stored file in sections, each between two cuts. Any thread may call any member but confirm().
class Cutter {
public:
    virtual ~Cutter() = default;
    /// A cut within about `reach` bytes after `offset`.
    virtual std::optional<Cut> find_cut(std::uint64_t offset, std::uint64_t reach) const = 0;
    /// The text from a cut on, for a look that leaves no trace.
    virtual std::unique_ptr<SectionText> peek(const Cut& start) const = 0;
    /// `end` is the bit of the next cut, or kEndOfFile.
    virtual std::unique_ptr<SectionText> open(std::size_t section, const Cut& start, std::uint64_t end) = 0;
    /// Call it once all are read to their ends. False if their text cannot be trusted.
    virtual bool confirm() = 0;
};

std::unique_ptr<Cutter> plain_cutter(ReadAt read_at);
/// With a path, it leaves bookmarks there.
std::unique_ptr<Cutter> gzip_cutter(ReadAt read_at, std::optional<std::string> bookmarks);

}  // namespace magloom
