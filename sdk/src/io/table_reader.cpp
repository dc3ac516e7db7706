#include "magloom/io/table_reader.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <map>

#include "text_scan.hpp"

namespace magloom {
namespace {

constexpr std::size_t kSampledRows = 50;

std::string_view trimmed(std::string_view text, std::string_view padding = " \t") {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(padding)));
    return text.substr(0, text.find_last_not_of(padding) + 1);
}

bool is_blank(std::string_view line) { return line.find_first_not_of(" \t,;\"") == std::string_view::npos; }

bool is_comment(std::string_view line) {
    line = trimmed(line, " \"");
    const bool cami_key = line.starts_with('@') && line.contains(':') &&
                          trimmed(line, "\t,;").find_first_of("\t,;") == std::string_view::npos;
    return line.starts_with('#') || line.starts_with("```") || (cami_key && !line.starts_with("@@"));
}

bool is_row(std::string_view line) {
    return (!line.empty() && std::isalnum(static_cast<unsigned char>(line[0]))) ||
           (!is_blank(line) && !is_comment(line));
}

void split_unquoted(std::string_view line, char separator, std::vector<std::string_view>& cells) {
    split_at(line, separator, cells);
    if (line.contains(' ') || (separator != '\t' && line.contains('\t'))) {
        for (std::string_view& cell : cells) cell = trimmed(cell);
    }
}

/// Moves a quoted cell from the front of `rest` to the end of `text`. False if the quote is never closed.
bool unquote(std::string_view& rest, std::string& text) {
    for (std::size_t i = 1; i < rest.size(); ++i) {
        if (rest[i] == '"' && (++i == rest.size() || rest[i] != '"')) {
            rest.remove_prefix(i);
            return true;
        }
        text += rest[i];
    }
    return false;
}

/// The cells that were quoted point into `unquoted`. False if a quote is never closed.
bool split_any(std::string_view line, char separator, std::string& unquoted, std::vector<std::string_view>& cells) {
    unquoted.clear();
    unquoted.reserve(line.size());  // So that it never moves under the cells.
    const bool spaced = separator == ' ';
    for (;;) {
        line.remove_prefix(std::min(line.size(), line.find_first_not_of(spaced ? " \t" : " ")));
        const std::size_t quote_begin = unquoted.size();
        const bool quoted = line.starts_with('"');
        if (quoted && !unquote(line, unquoted)) return false;
        const std::size_t end = spaced ? line.find_first_of(" \t") : line.find(separator);
        if (quoted) unquoted += line.substr(0, end);
        cells.push_back(trimmed(quoted ? std::string_view(unquoted).substr(quote_begin) : line.substr(0, end)));
        if (end == std::string_view::npos) return true;
        line.remove_prefix(end + 1);
    }
}

/// NaN unless the whole text is a finite number.
double number_or_nan(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() && std::isfinite(value) ? value : NAN;
}

double number_or_nan(std::string_view cell, char separator) {
    if (separator != ';') return number_or_nan(cell);
    std::string text(cell);
    std::ranges::replace(text, ',', '.');
    return number_or_nan(text);
}

std::optional<double> unless_nan(double value) { return std::isnan(value) ? std::nullopt : std::optional(value); }

}  // namespace

std::optional<double> parse_number(std::string_view text) { return unless_nan(number_or_nan(text)); }

TableReader::TableReader(const std::string& path) : lines_(path) {
    std::size_t rows = 0;
    for (std::string_view line; rows < kSampledRows && lines_.next(line); rows += is_row(line) ? 1 : 0) {
        opening_.emplace_back(line);
    }
    // Excel's hint, as in "sep=;".
    if (!opening_.empty() && opening_[0].size() == 5 && opening_[0].starts_with("sep=")) opening_[0].clear();
    choose_separator();
    skip_preamble();
}

bool TableReader::split(std::string_view line) {
    cells_.clear();
    if (separator_ != ' ' && !line.contains('"')) {
        split_unquoted(line, separator_, cells_);
    } else if (!split_any(line, separator_, unquoted_, cells_)) {
        return false;
    }
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
    return true;
}

// Names may hold spaces and numbers may hold commas, so the rarer marks are tried first.
void TableReader::choose_separator() {
    const auto rows = std::ranges::count_if(opening_, is_row);
    for (const char candidate : {'\t', ';', ',', ' '}) {
        separator_ = candidate;
        std::ptrdiff_t divided = 0;
        std::map<std::size_t, std::size_t> rows_of_width;
        for (const std::string& line : opening_) {
            if (!is_row(line) || !split(line)) continue;
            ++rows_of_width[size()];
            const bool ends_in_empty_cell = candidate != ' ' && line.ends_with(candidate);
            divided += size() > 1 || ends_in_empty_cell ? 1 : 0;
        }
        std::size_t most = 0;
        for (const auto& [width, count] : rows_of_width) {
            if (count < most) continue;
            most = count;
            usual_width_ = width;
        }
        if (2 * divided >= rows) return;
    }
}

void TableReader::skip_preamble() {
    // A title has one cell and no separator. Other narrow rows are a preamble only if an empty line sets them apart.
    std::size_t first = 0;
    bool narrow_rows_pending = false;
    for (std::size_t i = 0; i < opening_.size(); ++i) {
        const std::string& line = opening_[i];
        if (is_row(line)) {
            if (!split(line) || size() >= usual_width_) break;
            narrow_rows_pending |= line.contains(separator_);
        } else if (is_blank(line)) {
            narrow_rows_pending = false;
        }
        if (!narrow_rows_pending) first = i + 1;
    }
    // A comment just above the table is its header if it has the same columns. Prose in spaced columns cannot be told.
    const bool commented_header = first > 0 && first < opening_.size() && separator_ != ' ' && usual_width_ > 1 &&
                                  opening_[first - 1].starts_with('#') && split(opening_[first - 1]) &&
                                  size() == usual_width_ && !opening_[first].starts_with("@@");
    line_number_ = commented_header ? first - 1 : first;
    first_line_ = line_number_ + 1;
    cells_.clear();
}

bool TableReader::next() {
    for (std::string_view line;;) {
        if (line_number_ < opening_.size()) {
            line = opening_[line_number_];
        } else if (!lines_.next(line)) {
            cells_.clear();
            return false;
        }
        ++line_number_;
        marked_header_ = line.starts_with("@@") || (line_number_ == first_line_ && line.starts_with('#'));
        if (marked_header_) line.remove_prefix(line[0] == '#' ? 1 : 2);
        if (!marked_header_ && !is_row(line)) continue;
        if (!split(line)) fail("a quotation mark is not closed on its line: {}", excerpt(line));
        return true;
    }
}

bool TableReader::next_part(std::optional<TableReader>& part) {
    if (!part) part.emplace(TableReader(lines_.empty_part()));
    const bool has_lines = lines_.move_lines_to(part->lines_, nullptr);
    part->opening_ = std::exchange(opening_, {});
    part->line_number_ = std::exchange(line_number_, lines_.line_number());
    part->first_line_ = first_line_;
    part->separator_ = separator_;
    cells_.clear();
    return has_lines || part->line_number_ < part->opening_.size();
}

std::optional<std::size_t> TableReader::find(std::initializer_list<std::string_view> words) const {
    std::vector<std::string> plain(size());
    for (std::size_t column = 0; column < size(); ++column) {
        for (const unsigned char letter : cells_[column]) {
            if (std::isalnum(letter) || letter > 0x7f) plain[column] += static_cast<char>(std::tolower(letter));
        }
    }
    for (const std::string_view word : words) {
        if (const auto found = std::ranges::find(plain, word); found != plain.end()) return found - plain.begin();
    }
    return std::nullopt;
}

std::optional<double> TableReader::try_number(std::size_t column) const {
    return unless_nan(number_or_nan((*this)[column], separator_));
}

double TableReader::number(std::size_t column, std::string_view what) const {
    const double value = number_or_nan((*this)[column], separator_);
    if (!std::isnan(value)) return value;
    if ((*this)[column].empty()) fail("the {} is missing from column {}", what, column + 1);
    fail("the {} in column {} is '{}', which is not a plain number", what, column + 1, excerpt((*this)[column]));
}

std::uint64_t TableReader::whole_number(std::size_t column, std::string_view what) const {
    const double value = number(column, what);
    const std::string_view text = (*this)[column];
    // "25.000" is twenty-five thousand in much of the world.
    const bool grouped = text.size() <= 7 && (text.ends_with(".000") || text.ends_with(",000"));
    if (grouped || value < 0 || value > 0x1p53 || value != std::floor(value)) {
        fail("the {} in column {} is '{}': write a whole number from 0 up, without thousands marks", what, column + 1,
             excerpt(text));
    }
    return static_cast<std::uint64_t>(value);
}

}  // namespace magloom
