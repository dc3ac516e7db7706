#include "assign.hpp"

#include <algorithm>

#include "magloom/error.hpp"
#include "magloom/io/line_reader.hpp"
#include "magloom/name_joiner.hpp"

namespace magloom::bins {
namespace {

constexpr std::uint32_t kNoItem = UINT32_MAX;

/// Gives each item the group of its rows.
Labels gather_groups(const Listing& listing, const std::vector<std::uint32_t>& item_of_row, std::size_t item_count,
                     Conflicts conflicts, std::vector<std::string>& notes) {
    constexpr std::size_t kExamples = 3;
    Labels labels(item_count);
    labels.names = listing.groups.names;
    std::vector<bool> disputed(item_count);
    std::size_t disputes = 0;
    std::string examples;
    for (std::size_t row = 0; row < item_of_row.size(); ++row) {
        const std::uint32_t item = item_of_row[row];
        if (item == kNoItem || disputed[item]) continue;
        const std::int32_t group = listing.groups.groups[row];
        const std::int32_t earlier = std::exchange(labels.groups[item], group);
        if (earlier == Labels::kNone || earlier == group) continue;
        disputed[item] = true;
        labels.groups[item] = Labels::kNone;
        if (disputes++ >= kExamples) continue;
        examples +=
            fmt::format("{}'{}' is in '{}' and '{}'", examples.empty() ? "" : "; ", excerpt(listing.rows.names[row]),
                        excerpt(labels.names[earlier]), excerpt(labels.names[group]));
    }
    if (disputes > 0) {
        const std::string report = fmt::format("{}: {} sequence{} in more than one group: {}", listing.source, disputes,
                                               disputes == 1 ? " is" : "s are", examples);
        if (conflicts == Conflicts::refuse) {
            throw InputError("{}. Keep one of each, or give --conflicts unbin", report);
        }
        notes.push_back(report + ". They are put into none");
    }
    labels.drop_empty_groups();
    return labels;
}

bool names_any(const Listing& listing, const NameJoiner& joiner) {
    for (std::size_t row = 0; row < listing.rows.size(); ++row) {
        if (joiner.find(listing.rows.names[row])) return true;
    }
    return false;
}

std::vector<std::uint32_t> join_binned_rows(const Listing& listing, NameJoiner& joiner) {
    const auto found = joiner.find_all(listing.rows.names);
    std::vector<std::uint32_t> item_of_row(listing.rows.size(), kNoItem);
    for (std::size_t row = 0; row < item_of_row.size(); ++row) {
        if (listing.groups.groups[row] == Labels::kNone) continue;
        const std::uint32_t length = listing.rows.lengths[row];
        joiner.join_found(listing.rows.names[row], found[row], length > 0 ? std::optional(length) : std::nullopt);
        item_of_row[row] = found[row].value_or(kNoItem);
    }
    joiner.require_all();
    return item_of_row;
}

/// Numbers the names of the rows that are in a group, and lists the first such row of each name in `first_rows`.
std::vector<std::uint32_t> number_binned_names(const Listing& listing, std::vector<std::uint32_t>& first_rows) {
    const StringTable& names = listing.rows.names;
    const NameIndex index(names);
    const bool repeats = index.distinct_count() < names.size();
    std::vector<std::uint32_t> numbers(names.size(), kNoItem);
    std::vector<std::uint32_t> number_of_name(repeats ? names.size() : 0, kNoItem);
    for (std::uint32_t row = 0; row < names.size(); ++row) {
        if (listing.groups.groups[row] == Labels::kNone) continue;
        std::uint32_t& number = repeats ? number_of_name[index.find(names[row]).value_or(row)] : numbers[row];
        if (number == kNoItem) {
            number = static_cast<std::uint32_t>(first_rows.size());
            first_rows.push_back(row);
        }
        numbers[row] = number;
    }
    return numbers;
}

/// The contigs under their segments' names. Empty unless each is one whole segment, or is not in the graph.
Items named_as_segments(const Items& contigs, const Assembly& assembly) {
    Items renamed;
    for (std::size_t contig = 0; contig < contigs.size(); ++contig) {
        const auto path = assembly.path(contig);
        if (path.size() > 1) return {};
        renamed.names.push_back(path.empty() ? contigs.names[contig] : assembly.segment_names[path[0].segment()]);
    }
    renamed.lengths = contigs.lengths;
    return renamed;
}

}  // namespace

Labels label_contigs(const Listing& listing, const Items& contigs, const Assembly* assembly, Conflicts conflicts,
                     std::vector<std::string>& notes) {
    NameJoiner joiner(contigs, listing.source);
    if (assembly && !names_any(listing, joiner)) {
        const Items renamed = named_as_segments(contigs, *assembly);
        if (NameJoiner by_segment(renamed, listing.source, "the graph"); names_any(listing, by_segment)) {
            return gather_groups(listing, join_binned_rows(listing, by_segment), contigs.size(), conflicts, notes);
        }
    }
    return gather_groups(listing, join_binned_rows(listing, joiner), contigs.size(), conflicts, notes);
}

Listing distinct_rows(Listing listing, const Items* known, Conflicts conflicts, std::vector<std::string>& notes) {
    std::vector<std::uint32_t> kept;
    const std::vector<std::uint32_t> item_of_row = number_binned_names(listing, kept);
    listing.groups = gather_groups(listing, item_of_row, kept.size(), conflicts, notes);
    Items& rows = listing.rows;
    if (kept.size() < rows.size()) rows = rows.select(kept);
    if (known && std::ranges::count(rows.lengths, 0) > 0) {
        const auto found = NameJoiner(*known, listing.source).find_all(rows.names);
        for (std::size_t row = 0; row < rows.size(); ++row) {
            if (const auto item = found[row]; item && rows.lengths[row] == 0) rows.lengths[row] = known->lengths[*item];
        }
    }
    return listing;
}

}  // namespace magloom::bins
