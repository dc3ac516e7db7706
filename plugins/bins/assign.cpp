#include "assign.hpp"

#include <algorithm>
#include <atomic>

#include "magloom/error.hpp"
#include "magloom/io/line_reader.hpp"
#include "magloom/large_array.hpp"
#include "magloom/name_joiner.hpp"
#include "magloom/parallel.hpp"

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

bool names_any(const FoundItems& found) {
    return std::ranges::any_of(found, [](auto item) { return item.has_value(); });
}

/// Throws InputError if a row that is in a group is none of the contigs, or has another length.
void require_contigs(const Listing& listing, const FoundItems& found, const Items& contigs,
                     const char* contigs_source) {
    NameJoiner joiner(contigs, listing.source, contigs_source);
    for (std::size_t row = 0; row < found.size(); ++row) {
        if (listing.groups.groups[row] == Labels::kNone) continue;
        const std::uint32_t length = listing.rows.lengths[row];
        joiner.join_found(listing.rows.names[row], found[row], length > 0 ? std::optional(length) : std::nullopt);
    }
    joiner.require_all();
}

std::vector<std::uint32_t> join_binned_rows(const Listing& listing, const FoundItems& found, const Items& contigs,
                                            const char* contigs_source) {
    auto item_of_row = large_vector(found.size(), kNoItem);
    // A joiner costs an index of all names, so it is asked only if it may have something to refuse.
    std::atomic<bool> in_doubt = false;
    parallel_chunks(found.size(), 1 << 14, [&](std::size_t begin, std::size_t end) {
        for (std::size_t row = begin; row < end; ++row) {
            if (listing.groups.groups[row] == Labels::kNone) continue;
            const std::uint32_t item = item_of_row[row] = found[row].value_or(kNoItem);
            const std::uint32_t length = listing.rows.lengths[row];
            if (item == kNoItem || (length > 0 && length != contigs.lengths[item])) in_doubt = true;
        }
    });
    if (in_doubt) require_contigs(listing, found, contigs, contigs_source);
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
    const auto label = [&](const FoundItems& found, const Items& named, const char* source) {
        return gather_groups(listing, join_binned_rows(listing, found, named, source), contigs.size(), conflicts,
                             notes);
    };
    if (assembly && !names_any(listing.found)) {
        const Items renamed = named_as_segments(contigs, *assembly);
        const FoundItems by_segment = NameJoiner(renamed, listing.source).find_all(listing.rows.names);
        if (names_any(by_segment)) return label(by_segment, renamed, "the graph");
    }
    return label(listing.found, contigs, "the contigs");
}

Listing distinct_rows(Listing listing, const Items* known, Conflicts conflicts, std::vector<std::string>& notes) {
    std::vector<std::uint32_t> kept;
    const std::vector<std::uint32_t> item_of_row = number_binned_names(listing, kept);
    listing.groups = gather_groups(listing, item_of_row, kept.size(), conflicts, notes);
    Items& rows = listing.rows;
    if (kept.size() < rows.size()) rows = rows.select(kept);
    const FoundItems found = std::exchange(listing.found, {});
    for (std::size_t row = 0; known && row < rows.size(); ++row) {
        if (const auto item = found[kept[row]]; item && rows.lengths[row] == 0)
            rows.lengths[row] = known->lengths[*item];
    }
    return listing;
}

}  // namespace magloom::bins
