#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "magloom/io/line_reader.hpp"

namespace magloom {

/// The rows of a table as users save it, plain or compressed.
///
/// The separator is found from the first lines: a tab, semicolon, comma or run of spaces. Cells may be quoted, and lose
/// the spaces around them. Empty rows, `#` comments, CAMI's `@Key:value` lines and a title above the table are skipped.
/// A header is returned as the first row, even if it starts with `#` or `@@`: only the caller can tell it from data.
class TableReader {
public:
    explicit TableReader(const std::string& path);

    /// Moves to the next row. Cells are valid until the next call.
    bool next();

    /// Like LineReader::next_part(), for the rows after the current one.
    bool next_part(std::optional<TableReader>& part);

    /// The row's cells, without empty ones at its end.
    std::size_t size() const { return cells_.size(); }
    /// Empty past the end of the row.
    std::string_view operator[](std::size_t column) const { return column < size() ? cells_[column] : ""; }
    /// The cell that equals the earliest possible of these lower-case words, ignoring case and all but letters and
    /// digits: "contig_id" and "@@Contig ID" both equal "contigid".
    std::optional<std::size_t> find(std::initializer_list<std::string_view> words) const;

    /// Empty unless the cell is a finite number. A table with semicolons may have decimal commas.
    std::optional<double> try_number(std::size_t column) const;
    /// These fail() unless the cell is a finite number, or a whole one from 0 up. `what` is its meaning: "depth".
    double number(std::size_t column, std::string_view what) const;
    std::uint64_t whole_number(std::size_t column, std::string_view what) const;

    /// True if the row was written as a comment or after `@@`, so that it is a header or else should be ignored.
    bool is_marked_header() const { return marked_header_; }
    /// A space stands for any run of spaces and tabs.
    char separator() const { return separator_; }
    const std::string& path() const { return lines_.file().path(); }
    std::uint64_t line_number() const { return line_number_; }

    /// Throws InputError("FILE, line N: ...").
    template <class... Args>
    [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
        refuse_line(path(), line_number_, format, std::forward<Args>(args)...);
    }

private:
    explicit TableReader(LineReader lines) : lines_(std::move(lines)) {}
    void choose_separator();
    void skip_preamble();
    bool split(std::string_view line);

    LineReader lines_;
    std::vector<std::string> opening_;  ///< The first lines, which were read ahead.
    std::uint64_t line_number_ = 0;
    std::uint64_t first_line_ = 0;
    char separator_ = '\t';
    std::size_t usual_width_ = 0;
    bool marked_header_ = false;
    std::string unquoted_;
    std::vector<std::string_view> cells_;
};

/// Empty unless the whole text is a finite number, such as "12", "+0.5" or "1e3".
std::optional<double> parse_number(std::string_view text);

}  // namespace magloom
