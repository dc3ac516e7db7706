#include <algorithm>
#include <cctype>
#include <filesystem>

#include "magloom/io/table_reader.hpp"
#include "magloom/sample_names.hpp"
#include "resolve.hpp"

namespace magloom::samples {
namespace {

/// True for titles such as "fastq_1", "R2", "long_reads" and "files"; not for "group", "assembly" or "read_length".
bool titles_reads(std::string_view title) {
    std::string word;
    for (const unsigned char letter : title) {
        if (std::isalpha(letter) != 0) word += static_cast<char>(std::tolower(letter));
    }
    if (word.starts_with("contig") || word.starts_with("assembl")) return false;
    const auto endings = {"read", "reads", "fastq", "fastqs", "fq",  "file", "files",   "filename",
                          "path", "paths", "mate",  "sketch", "fwd", "rev",  "forward", "reverse"};
    return word == "r" || std::ranges::any_of(endings, [&](const char* ending) { return word.ends_with(ending); });
}

std::filesystem::path beside(const std::string& sheet, std::string_view cell) {
    return std::filesystem::path(sheet).parent_path() / cell;
}

/// Pipes count too.
bool is_file(const std::string& sheet, std::string_view cell) {
    std::error_code unreadable;
    const auto status = std::filesystem::status(beside(sheet, cell), unreadable);
    return !cell.empty() && std::filesystem::exists(status) && !std::filesystem::is_directory(status);
}

/// Which columns hold what.
struct Layout {
    std::size_t sample = 0;
    std::vector<bool> holds_reads;  ///< Columns past its end do too, so one title may stand over several files.
};

std::optional<Layout> read_header(const TableReader& table) {
    const auto sample = table.find({"sample", "sampleid", "samplename", "samples", "name", "id"});
    Layout layout{sample.value_or(0), {}};
    for (std::size_t column = 0; column < table.size(); ++column) {
        if (column != layout.sample && is_file(table.path(), table[column])) return std::nullopt;
        // "gut_1.fastq" is a missing file, not a title.
        layout.holds_reads.push_back(titles_reads(table[column]) && table[column].find('.') == std::string_view::npos);
    }
    if (std::ranges::count(layout.holds_reads, true) > 0) return layout;
    if (sample || table.is_marked_header()) return Layout{layout.sample, {}};
    return std::nullopt;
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
        const std::string sample(table[layout.sample]);
        if (sample.empty()) table.fail("the sample has no name");
        if (is_file(path, sample) && without_format_suffixes(sample) != sample)
            table.fail("{} is a file, but a row starts with a sample's name", excerpt(sample));
        const std::size_t earlier = files.size();
        for (std::size_t column = 0; column < table.size(); ++column) {
            const bool holds_reads = column >= layout.holds_reads.size() || layout.holds_reads[column];
            if (column == layout.sample || !holds_reads || table[column].empty() || table[column] == "NA") continue;
            const std::filesystem::path file = beside(path, table[column]);
            if (!is_file(path, table[column])) {
                table.fail("there is no file {}; a row is a sample, then its files, relative to the sheet",
                           file.string());
            }
            files.push_back({file, sample});
        }
        if (files.size() == earlier) table.fail("sample {} has no files", excerpt(sample));
    }
    if (files.empty()) throw InputError("{}: lists no sample; a row is a sample, then its files", path);
    return files;
}

}  // namespace magloom::samples
