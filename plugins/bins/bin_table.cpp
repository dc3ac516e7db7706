#include <algorithm>
#include <array>

#include "listing.hpp"
#include "magloom/io/table_reader.hpp"
#include "magloom/name_joiner.hpp"

namespace magloom::bins {
namespace {

constexpr std::size_t kSampledRows = 5000;
constexpr std::string_view kDigits = "0123456789";

struct Columns {
    std::size_t name = 0;
    std::size_t label = 1;
    std::optional<std::size_t> length;
    bool from_header = false;
    bool metabat_header = false;
};

/// The two columns of a table, before it is known which holds the names.
struct RawTable {
    std::array<StringTable, 2> cells;
    std::vector<std::uint32_t> lengths;
    Columns columns;
    char separator = '\t';
};

std::optional<Columns> columns_of_header(const TableReader& table, bool is_truth) {
    const auto name = table.find({"sequenceid", "contigname", "contigid", "contig", "contigs", "anonymouscontigid",
                                  "anonymousreadid", "readid", "readname", "read", "sequencename", "seqname", "seqid",
                                  "sequence", "scaffold", "scaffoldname", "scaffoldid", "name", "id"});
    const auto bin = table.find({"binid", "bin", "binname", "clustername", "clusterid", "cluster", "mag"});
    const auto genome = table.find({"genomeid", "genome", "species", "truth", "taxon", "label"});
    auto label = (is_truth && genome) || !bin ? genome : bin;
    if (!name || (!label && table.size() > 3)) return std::nullopt;
    const auto length = table.find({"length", "contiglength", "contiglen", "seqlength", "len", "lengthbp"});
    if (!label) label = 0;
    while (label == name || label == length) ++*label;
    if (*label >= table.size()) table.fail("the header has no column of {}", is_truth ? "genomes" : "bins");
    return Columns{*name, *label, length, true, table.find({"contigname"}) && table.find({"clusterid"})};
}

std::uint32_t length_in(const TableReader& table, std::optional<std::size_t> column) {
    if (!column) return 0;
    const std::uint64_t length = table.whole_number(*column, "length");
    if (length > UINT32_MAX) table.fail("the length {} is above the limit of {}", length, UINT32_MAX);
    return static_cast<std::uint32_t>(length);
}

RawTable read_cells(const std::string& path, bool is_truth) {
    constexpr std::size_t kRowsAboveHeader = 2;
    RawTable raw;
    TableReader table(path);
    raw.separator = table.separator();
    std::size_t widest = 0;
    while (table.next()) {
        Columns& columns = raw.columns;
        if (table[0].starts_with('>') && table.size() == 1) table.fail("this looks like FASTA; name the file *.fa");
        if (!columns.from_header && raw.lengths.size() <= kRowsAboveHeader) {
            if (const auto header = columns_of_header(table, is_truth)) {
                raw = {{}, {}, *header, table.separator()};
                continue;
            }
            if (is_truth && table[2].find_first_of(kDigits) == 0) columns.length = 2;
        }
        if (table.is_marked_header()) {
            if (!raw.lengths.empty()) table.fail("a second sample starts here; give one sample in a file");
            continue;
        }
        widest = std::max(widest, table.size());
        const std::string_view label = table[columns.label];
        if (table[columns.name].empty()) {
            if (!label.empty()) table.fail("column {} is empty", columns.name + 1);
            continue;
        }
        raw.cells[0].push_back(table[columns.name]);
        raw.cells[1].push_back(label);
        raw.lengths.push_back(label.empty() ? 0 : length_in(table, columns.length));
    }
    if (widest == 1 && !raw.columns.from_header) {
        throw InputError("{}: has one column; it needs two, a name and a {}", path, is_truth ? "genome" : "bin");
    }
    return raw;
}

/// Names are known and distinct, and labels seldom are. VAMB names a cluster after one of its contigs.
std::pair<std::size_t, std::size_t> likeness_to_names(const StringTable& column, const NameJoiner* joiner) {
    std::vector<std::string_view> distinct;
    for (std::size_t row = 0; row < std::min(column.size(), kSampledRows); ++row) distinct.push_back(column[row]);
    std::ranges::sort(distinct);
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    return {std::ranges::count_if(distinct, [&](auto name) { return joiner && joiner->find(name); }), distinct.size()};
}

/// A header in words that are not listed: its name is unknown, its label unique, and it alone has no digit.
bool starts_with_header(const StringTable& names, const StringTable& labels, const NameJoiner* joiner) {
    const auto has_digit = [](std::string_view text) { return text.find_first_of(kDigits) != std::string_view::npos; };
    if (names.size() < 2 || has_digit(names[0]) || has_digit(labels[0])) return false;
    for (std::size_t row = 1; row < names.size(); ++row) {
        if (labels[row] == labels[0]) return false;
    }
    return joiner ? !joiner->find(names[0]) : has_digit(names[1]);
}

/// MetaBAT2 writes tabs, lists every contig, and cannot bin the shortest. CONCOCT writes commas.
bool zero_looks_unbinned(const RawTable& raw, const Items* known, const NameJoiner* joiner) {
    constexpr std::size_t kShortest = 20;
    const auto& [names, labels] = raw.cells;
    std::vector<std::pair<std::uint32_t, bool>> lengths_and_zero;
    for (std::size_t row = 0; joiner && row < names.size(); ++row) {
        const auto item = joiner->find(names[row]);
        if (item && known->lengths[*item] > 0) lengths_and_zero.emplace_back(known->lengths[*item], labels[row] == "0");
    }
    if (lengths_and_zero.size() >= 2 * kShortest) {
        std::ranges::sort(lengths_and_zero);
        const auto zeros = static_cast<std::size_t>(std::count_if(
            lengths_and_zero.begin(), lengths_and_zero.begin() + kShortest, [](auto entry) { return entry.second; }));
        const bool lists_all = lengths_and_zero.size() >= known->size();
        if (zeros == kShortest && lists_all) return true;
        if (2 * zeros < kShortest && !lists_all) return false;
    }
    return raw.separator == '\t';
}

/// Only a table of numbers alone, with a 0 among them and no header to name its writer, leaves room for doubt.
bool zero_is_in_doubt(const RawTable& raw, std::size_t first_row) {
    bool has_zero = false;
    for (std::size_t row = first_row; row < raw.lengths.size(); ++row) {
        const std::string_view label = raw.cells[1][row];
        if (label.find_first_not_of(kDigits) != std::string_view::npos) return false;
        has_zero |= label == "0";
    }
    return has_zero && !raw.columns.from_header;
}

}  // namespace

Listing read_table(const std::string& path, const Items* known, TableOptions options, std::vector<std::string>& notes) {
    RawTable raw = read_cells(path, options.is_truth);
    const auto joiner = known ? std::make_unique<NameJoiner>(*known, path) : nullptr;
    auto& [names, labels] = raw.cells;
    std::size_t first_row = 0;
    if (!raw.columns.from_header) {
        if (likeness_to_names(labels, joiner.get()) > likeness_to_names(names, joiner.get())) std::swap(names, labels);
        first_row = starts_with_header(names, labels, joiner.get()) ? 1 : 0;
    }

    bool zero_unbinned = options.zero == Zero::unbinned;
    if (options.zero == Zero::guess && !options.is_truth) {
        zero_unbinned = raw.columns.metabat_header;
        if (zero_is_in_doubt(raw, first_row)) {
            zero_unbinned = zero_looks_unbinned(raw, known, joiner.get());
            notes.push_back(fmt::format("{}: the label 0 is read as {}; if that is wrong, give --label-zero {}", path,
                                        zero_unbinned ? "unbinned, as in MetaBAT2" : "a bin, as in CONCOCT",
                                        zero_unbinned ? "bin" : "unbinned"));
        }
    }

    Listing listing{path, {}, {}};
    StringTable kept_labels;
    for (std::size_t row = first_row; row < names.size(); ++row) {
        const std::string_view label = labels[row];
        listing.rows.names.push_back(header_name(names[row]));
        listing.rows.lengths.push_back(raw.lengths[row]);
        kept_labels.push_back(means_unbinned(label) || (zero_unbinned && label == "0") ? "" : label);
    }
    listing.set_groups(kept_labels);
    return listing;
}

}  // namespace magloom::bins
