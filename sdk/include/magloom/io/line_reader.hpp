#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "magloom/error.hpp"
#include "magloom/io/input_file.hpp"

namespace magloom {

/// The lines of a text file, plain or compressed, without their endings (LF, CRLF or CR) or a leading byte order mark.
/// A file with NUL bytes, such as UTF-16 or a spreadsheet, is refused.
class LineReader {
public:
    explicit LineReader(const std::string& path) : file_(path) {}

    /// The line is valid until the next call.
    bool next(std::string_view& line);

    /// Makes the next call return the last line again. `line` is that line, or what is left of it after trimming.
    void put_back(std::string_view line);

    /// Whether a part may end between two lines.
    using MayCut = bool (*)(std::string_view before, std::string_view after);
    /// Hands the next few hundred kilobytes of lines to a reader of their own, which keeps their numbers and may be
    /// used on another thread. False, with an empty part, at the end of the file. See read_in_parts().
    bool next_part(std::optional<LineReader>& part, MayCut may_cut = nullptr);

    /// Of the last line returned, counted from 1.
    std::uint64_t line_number() const { return line_number_; }
    const InputFile& file() const { return file_; }

    /// Throws InputError("FILE, line N: ...").
    template <class... Args>
    [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
        refuse_line(file_.path(), line_number_, format, std::forward<Args>(args)...);
    }

private:
    friend class TableReader;
    explicit LineReader(InputFile file) : file_(std::move(file)) {}
    /// A reader with this one's path, and no lines.
    LineReader empty_part() const;
    bool move_lines_to(LineReader& part, MayCut may_cut);
    void refill();

    InputFile file_;
    std::vector<char> buffer_;
    std::size_t begin_ = 0;
    std::size_t end_ = 0;
    bool exhausted_ = false;
    std::uint64_t line_number_ = 0;
};

/// The text without a UTF-8 byte order mark at its start.
std::string_view without_bom(std::string_view text);

/// A piece of a user's file made fit for a message: shortened, and with control characters spelled out.
std::string excerpt(std::string_view text);

}  // namespace magloom
