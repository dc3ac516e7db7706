#include "sample_sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>

#include "magloom/io/table_reader.hpp"
#include "magloom/sample_names.hpp"

namespace magloom::samples {
namespace {

/// "longreads2" for "Long reads 2". Other marks stay, since "# reads" stands over counts.
std::string plain_title(std::string_view title) {
    std::string word;
    for (const unsigned char letter : title) {
        if (letter == ' ' || letter == '-' || letter == '_') continue;
        word += static_cast<char>(std::tolower(letter));
    }
    return word;
}

/// True for titles such as "fastq_1", "R2", "long_reads" and "files"; not for "group", "assembly" or "read_length".
bool titles_reads(std::string_view title) {
    std::string word = plain_title(title);
    std::erase_if(word, [](unsigned char letter) { return std::isalpha(letter) == 0; });
    if (word.starts_with("contig") || word.starts_with("assembl")) return false;
    const auto endings = {"read", "reads", "fastq", "fastqs", "fq",  "file", "files",   "filename",
                          "path", "paths", "mate",  "sketch", "fwd", "rev",  "forward", "reverse"};
    return word == "r" || std::ranges::any_of(endings, [&](const char* ending) { return word.ends_with(ending); });
}

std::filesystem::path beside(const std::string& sheet, std::string_view cell) {
    return std::filesystem::path(sheet).parent_path() / cell;
}

bool is_there(const std::string& sheet, std::string_view cell) {
    std::error_code unreadable;
    return !cell.empty() && std::filesystem::exists(beside(sheet, cell), unreadable);
}

/// Pipes count too.
bool is_file(const std::string& sheet, std::string_view cell) {
    return is_there(sheet, cell) && !std::filesystem::is_directory(beside(sheet, cell));
}

/// Which columns hold what.
struct Layout {
    std::size_t sample = 0;
    std::vector<bool> holds_paths;  ///< Columns past its end do too, so one title may stand over several files.

    /// The columns in which this row has a path.
    std::vector<std::size_t> filled_columns(const TableReader& table) const {
        std::vector<std::size_t> columns;
        for (std::size_t column = 0; column < table.size(); ++column) {
            if (column == sample || table[column].empty() || table[column] == "NA") continue;
            if (column >= holds_paths.size() || holds_paths[column]) columns.push_back(column);
        }
        if (table[sample].empty()) table.fail("the sample has no name");
        return columns;
    }
};

std::optional<std::size_t> find_sample_column(const TableReader& table) {
    return table.find({"sample", "sampleid", "samplename", "samples", "name", "id"});
}

std::optional<Layout> read_header(const TableReader& table) {
    const auto sample = find_sample_column(table);
    Layout layout{sample.value_or(0), {}};
    for (std::size_t column = 0; column < table.size(); ++column) {
        if (column != layout.sample && is_file(table.path(), table[column])) return std::nullopt;
        // "gut_1.fastq" is a missing file, not a title.
        layout.holds_paths.push_back(titles_reads(table[column]) && !table[column].contains('.'));
    }
    if (std::ranges::contains(layout.holds_paths, true)) return layout;
    if (sample || table.is_marked_header()) return Layout{layout.sample, {}};
    return std::nullopt;
}

[[noreturn]] void refuse_missing(const TableReader& table, std::size_t column) {
    table.fail("there is no file {}; a row is a sample, then its files, relative to the sheet",
               beside(table.path(), table[column]).string());
}

}  // namespace

std::vector<ListedFile> read_sample_sheet(const std::string& path) {
    std::vector<ListedFile> files;
    Layout layout;
    TableReader table(path);
    for (bool first = true; table.next(); first = false) {
        if (const auto header = first ? read_header(table) : std::nullopt) {
            layout = *header;
            continue;
        }
        const std::vector<std::size_t> columns = layout.filled_columns(table);
        const std::string sample(table[layout.sample]);
        if (is_file(path, sample) && without_format_suffixes(sample) != sample)
            table.fail("{} is a file, but a row starts with a sample's name", excerpt(sample));
        if (columns.empty()) table.fail("sample {} has no files", excerpt(sample));
        for (const std::size_t column : columns) {
            if (!is_file(path, table[column])) refuse_missing(table, column);
            files.push_back({beside(path, table[column]), sample});
        }
    }
    if (files.empty()) throw InputError("{}: lists no sample; a row is a sample, then its files", path);
    return files;
}

std::vector<SheetEntry> read_sheet_columns(const std::string& path, const std::vector<std::string>& titles) {
    TableReader table(path);
    const auto sample = table.next() ? find_sample_column(table) : std::nullopt;
    if (!sample) throw InputError("{}: needs a header with a column 'sample'", path);
    Layout layout{*sample, {}};
    std::vector<std::string> header;
    for (std::size_t column = 0; column < table.size(); ++column) {
        const auto title = std::ranges::find(titles, plain_title(table[column]), plain_title);
        layout.holds_paths.push_back(title != titles.end());
        header.push_back(title != titles.end() ? *title : "");
    }

    std::vector<SheetEntry> entries;
    std::map<std::string, std::uint64_t> first_lines;
    while (table.next()) {
        const std::vector<std::size_t> columns = layout.filled_columns(table);
        if (table.size() > header.size()) table.fail("has more cells than the header");
        first_lines.try_emplace(std::string(table[*sample]), table.line_number());
        for (const std::size_t column : columns) {
            if (!is_there(path, table[column])) refuse_missing(table, column);
            entries.push_back(
                {table.line_number(), std::string(table[*sample]), header[column], beside(path, table[column])});
        }
    }
    for (const SheetEntry& entry : entries) first_lines.erase(entry.sample);
    if (!first_lines.empty()) {
        const auto& [name, line] = *first_lines.begin();
        refuse_line(path, line, "sample {} has no files under {}", excerpt(name), fmt::join(titles, ", "));
    }
    return entries;
}

}  // namespace magloom::samples
