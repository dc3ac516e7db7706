#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "magloom/artifacts/items.hpp"
#include "magloom/artifacts/labels.hpp"

namespace magloom::bins {

/// For each row, the item that it names.
using FoundItems = std::vector<std::optional<std::uint32_t>>;

/// What a table or a set of FASTA files says, row by row. A name may recur.
struct Listing {
    std::string source;
    Items rows;             ///< A length is 0 when it is not stated.
    Labels groups;          ///< Of the rows.
    FoundItems found = {};  ///< Among the known sequences. Empty if none were given.
};

/// Gathers rows, and keeps each distinct label once.
class ListingBuilder {
public:
    ListingBuilder() = default;
    ListingBuilder(const ListingBuilder&) = delete;
    ListingBuilder& operator=(const ListingBuilder&) = delete;

    void add(std::string_view name, std::uint32_t length, std::string_view label);
    void append(const ListingBuilder& more);

    const Items& rows() const { return rows_; }
    const StringTable& labels() const { return labels_; }
    bool has_label(std::string_view label) const { return index_.find(label).has_value(); }
    std::string_view label_of(std::size_t row) const { return labels_[label_numbers_[row]]; }

    /// Numbers the groups in the order of their names, so that the order of rows and files does not matter.
    Listing finish(std::string source, const std::function<bool(std::string_view label)>& is_group);

private:
    std::int32_t number_of(std::string_view label);

    Items rows_;
    std::vector<std::int32_t> label_numbers_;
    StringTable labels_;
    NameIndex index_{labels_};
};

/// What the label 0 means: MetaBAT2 gives it to unbinned contigs, while CONCOCT and SemiBin2 count their bins from it.
enum class Zero { guess, bin, unbinned };

struct TableOptions {
    /// The truth has lengths in a third column even without a header, and a genome called 0 is a genome.
    bool is_truth = false;
    Zero zero = Zero::guess;
};

/// `known` are the sequences that the table should be about, if any are: they help to tell its columns and its dialect.
/// `notes` gets a line for each guess that the user should hear of.
Listing read_table(const std::string& path, const Items* known, TableOptions options, std::vector<std::string>& notes);

/// A listing for each table and each folder among `paths`, and one for all the FASTA or FASTQ files together.
std::vector<Listing> read_listings(const std::vector<std::string>& paths, const Items* known, TableOptions options,
                                   std::vector<std::string>& notes);

/// The `bins` folder within a folder that holds no bins itself. Any other path stays as it is.
std::string locate_bins(const std::string& path);

/// True for a label or file name that programs give to what they did not bin.
bool means_unbinned(std::string_view label);

}  // namespace magloom::bins
