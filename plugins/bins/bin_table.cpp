#include <algorithm>
#include <array>

#include "listing.hpp"
#include "magloom/io/parallel_text.hpp"
#include "magloom/io/table_reader.hpp"
#include "magloom/name_joiner.hpp"

namespace magloom::bins {
namespace {

constexpr std::string_view kDigits = "0123456789";

struct Columns {
    std::size_t name = 0;
    std::size_t label = 1;
    std::optional<std::size_t> length;
    bool from_header = false;
    bool metabat_header = false;
};

/// The first rows of the two columns, before it is known which holds the names.
struct RawRows {
    std::array<StringTable, 2> cells;
    std::vector<std::uint32_t> lengths;
    std::size_t widest = 0;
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

bool looks_like_fasta(const TableReader& table) { return table[0].starts_with('>') && table.size() == 1; }

/// Checks the current row, and calls add(name, label, length) unless both cells are empty.
template <class Add>
void take_row(const TableReader& table, const Columns& columns, std::size_t& widest, Add add) {
    if (looks_like_fasta(table)) table.fail("this looks like FASTA; name the file *.fa");
    if (table.is_marked_header()) table.fail("a second sample starts here; give one sample in a file");
    widest = std::max(widest, table.size());
    const std::string_view label = table[columns.label];
    if (table[columns.name].empty()) {
        if (!label.empty()) table.fail("column {} is empty", columns.name + 1);
        return;
    }
    add(table[columns.name], label, label.empty() ? 0 : length_in(table, columns.length));
}

/// Reads the header, if there is one, and enough rows to judge the table by.
RawRows read_sample(TableReader& table, bool is_truth, Columns& columns) {
    constexpr std::size_t kRowsAboveHeader = 2;
    constexpr std::size_t kSampledRows = 5000;
    RawRows raw;
    while (raw.lengths.size() < kSampledRows && table.next()) {
        if (!columns.from_header && raw.lengths.size() <= kRowsAboveHeader && !looks_like_fasta(table)) {
            if (const auto header = columns_of_header(table, is_truth)) {
                columns = *header;
                raw = {};
                continue;
            }
            if (is_truth && table[2].find_first_of(kDigits) == 0) columns.length = 2;
        }
        if (table.is_marked_header() && raw.lengths.empty()) continue;
        take_row(table, columns, raw.widest, [&](std::string_view name, std::string_view label, std::uint32_t length) {
            raw.cells[0].push_back(name);
            raw.cells[1].push_back(label);
            raw.lengths.push_back(length);
        });
    }
    return raw;
}

/// Names are known and distinct, and labels seldom are. VAMB names a cluster after one of its contigs.
std::pair<std::size_t, std::size_t> likeness_to_names(const StringTable& column, const NameJoiner* joiner) {
    std::vector<std::string_view> distinct;
    for (std::size_t row = 0; row < column.size(); ++row) distinct.push_back(column[row]);
    std::ranges::sort(distinct);
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    return {std::ranges::count_if(distinct, [&](auto name) { return joiner && joiner->find(name); }), distinct.size()};
}

/// A header in words that are not listed: its name is unknown, and it alone has no digit.
bool may_start_with_header(const StringTable& names, const StringTable& labels, const NameJoiner* joiner) {
    const auto has_digit = [](std::string_view text) { return text.find_first_of(kDigits) != std::string_view::npos; };
    if (names.size() < 2 || has_digit(names[0]) || has_digit(labels[0])) return false;
    return joiner ? !joiner->find(names[0]) : has_digit(names[1]);
}

/// MetaBAT2 writes tabs, lists every contig, and cannot bin the shortest. CONCOCT writes commas.
bool zero_looks_unbinned(const ListingBuilder& listing, char separator, const Items* known, const FoundItems& found) {
    constexpr std::size_t kShortest = 20;
    std::vector<std::pair<std::uint32_t, bool>> lengths_and_zero;
    for (std::size_t row = 0; row < found.size(); ++row) {
        const auto item = found[row];
        const std::uint32_t length = item ? known->lengths[*item] : 0;
        if (length > 0) lengths_and_zero.emplace_back(length, listing.label_of(row) == "0");
    }
    if (lengths_and_zero.size() >= 2 * kShortest) {
        std::ranges::nth_element(lengths_and_zero, lengths_and_zero.begin() + kShortest);
        const auto zeros = static_cast<std::size_t>(std::count_if(
            lengths_and_zero.begin(), lengths_and_zero.begin() + kShortest, [](auto entry) { return entry.second; }));
        const bool lists_all = lengths_and_zero.size() >= known->size();
        if (zeros == kShortest && lists_all) return true;
        if (2 * zeros < kShortest && !lists_all) return false;
    }
    return separator == '\t';
}

/// Only a table of numbers alone, with a 0 among them, leaves room for doubt.
bool zero_is_in_doubt(const StringTable& labels) {
    bool has_zero = false;
    for (std::size_t i = 0; i < labels.size(); ++i) {
        if (labels[i].find_first_not_of(kDigits) != std::string_view::npos) return false;
        has_zero |= labels[i] == "0";
    }
    return has_zero;
}

/// Returns the columns that it read the rows from.
Columns read_rows(TableReader& table, bool is_truth, const NameJoiner* joiner, ListingBuilder& listing) {
    Columns columns;
    const RawRows sample = read_sample(table, is_truth, columns);
    const bool swapped =
        !columns.from_header && likeness_to_names(sample.cells[1], joiner) > likeness_to_names(sample.cells[0], joiner);
    const std::size_t name_column = swapped ? 1 : 0;
    const StringTable& names = sample.cells[name_column];
    const StringTable& labels = sample.cells[1 - name_column];
    const bool first_in_doubt = !columns.from_header && may_start_with_header(names, labels, joiner);
    for (std::size_t row = first_in_doubt ? 1 : 0; row < names.size(); ++row)
        listing.add(header_name(names[row]), sample.lengths[row], labels[row]);

    struct Part {
        ListingBuilder rows;
        std::size_t widest = 0;
    };
    std::size_t widest = sample.widest;
    const auto parse = [&](TableReader& rows, Part& part) {
        const auto add = [&](std::string_view name, std::string_view label, std::uint32_t length) {
            if (swapped) std::swap(name, label);
            part.rows.add(header_name(name), length, label);
        };
        while (rows.next()) take_row(rows, columns, part.widest, add);
    };
    read_in_parts<Part>(table, parse, [&](const Part& part) {
        listing.append(part.rows);
        widest = std::max(widest, part.widest);
    });
    // The title of a column is no other row's label.
    if (first_in_doubt && listing.has_label(labels[0]))
        listing.add(header_name(names[0]), sample.lengths[0], labels[0]);
    if (widest == 1 && !columns.from_header) {
        throw InputError("{}: has one column; it needs two, a name and a {}", table.path(),
                         is_truth ? "genome" : "bin");
    }
    return columns;
}

}  // namespace

Listing read_table(const std::string& path, const Items* known, TableOptions options, std::vector<std::string>& notes) {
    TableReader table(path);
    const auto joiner = known ? std::make_unique<NameJoiner>(*known, path) : nullptr;
    ListingBuilder listing;
    const Columns columns = read_rows(table, options.is_truth, joiner.get(), listing);
    FoundItems found = joiner ? joiner->find_all(listing.rows().names) : FoundItems();

    bool zero_unbinned = options.zero == Zero::unbinned;
    if (options.zero == Zero::guess && !options.is_truth) {
        zero_unbinned = columns.metabat_header;
        if (!columns.from_header && zero_is_in_doubt(listing.labels())) {
            zero_unbinned = zero_looks_unbinned(listing, table.separator(), known, found);
            notes.push_back(fmt::format("{}: the label 0 is read as {}; if that is wrong, give --label-zero {}", path,
                                        zero_unbinned ? "unbinned, as in MetaBAT2" : "a bin, as in CONCOCT",
                                        zero_unbinned ? "bin" : "unbinned"));
        }
    }
    Listing whole = listing.finish(
        path, [&](std::string_view label) { return !means_unbinned(label) && !(zero_unbinned && label == "0"); });
    whole.found = std::move(found);
    return whole;
}

}  // namespace magloom::bins
