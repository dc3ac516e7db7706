#include "megahit.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "graph_file.hpp"
#include "magloom/parallel.hpp"
#include "magloom/random.hpp"
#include "placement.hpp"
#include "strand_view.hpp"

namespace magloom::assembly {
namespace {

/// `hi` is the hash of a strand's first or last bases, or 0 if the contig is too short or they hold an N.
/// `lo` is the strand's code.
using End = hwy::uint128_t;

std::uint64_t hash_bases(const StrandView& view, std::uint32_t start, std::uint32_t count) {
    const std::uint32_t begin = view.reverse ? view.length() - start - count : start;
    const auto holds_all = [&](Stretch known) { return known.begin <= begin && begin + count <= known.end; };
    if (std::ranges::none_of(view.sequence.stretches, holds_all)) return 0;
    std::uint64_t hash = 0;
    for (std::uint32_t done = 0; done < count; done += StrandView::kWord) {
        hash = derive_seed(hash, view.word(start + done, std::min(count - done, StrandView::kWord)));
    }
    return hash;
}

/// Removes and returns the ends with this hash, and removes those before them.
std::span<const End> take_run(std::span<const End>& sorted, std::uint64_t hash) {
    const auto begin = std::ranges::find_if(sorted, [&](const End& end) { return end.hi >= hash; });
    const auto after = std::find_if(begin, sorted.end(), [&](const End& end) { return end.hi > hash; });
    sorted = {after, sorted.end()};
    return {begin, after};
}

void link_all(std::span<const End> ends, std::span<const End> starts, Assembly& assembly) {
    for (const End& end : ends) {
        for (const End& start : starts) {
            const Link link{{static_cast<std::uint32_t>(end.lo)}, {static_cast<std::uint32_t>(start.lo)}};
            assembly.links.push_back(link);
            if (link.from == link.to) assembly.circular[link.from.segment()] = 1;
        }
    }
}

}  // namespace

std::optional<std::uint32_t> megahit_k(const Items& contigs) {
    constexpr std::uint32_t kSmallest = 15;
    constexpr std::uint32_t kLargest = 255;
    std::optional<std::uint32_t> largest;
    for (std::size_t i = 0; i < contigs.size(); ++i) {
        const std::string_view name = contigs.names[i];
        if (!name.starts_with('k')) return std::nullopt;
        std::uint32_t k = 0;
        const char* end = std::from_chars(name.begin() + 1, name.end(), k).ptr;
        if (k < kSmallest || k > kLargest || end == name.end() || *end != '_') return std::nullopt;
        largest = std::max(largest.value_or(0), k);
    }
    return largest;
}

Assembly graph_from_overlaps(const Items& contigs, const Reads& bases, std::uint32_t overlap) {
    constexpr std::size_t kMostBranches = 64;
    std::vector<End> starts(2 * contigs.size());
    std::vector<End> ends(2 * contigs.size());
    bases.for_each_batch([&](std::size_t, const PackedBatch& batch) {
        for (std::size_t i = 0; i < batch.size(); ++i) {
            if (batch[i].length <= overlap) continue;
            for (const bool reverse : {false, true}) {
                const Strand strand = Strand::of(static_cast<std::uint32_t>(batch.first + i), reverse);
                const StrandView view{batch[i], reverse};
                starts[strand.code] = {.lo = strand.code, .hi = hash_bases(view, 0, overlap)};
                ends[strand.code] = {.lo = strand.code, .hi = hash_bases(view, view.length() - overlap, overlap)};
            }
        }
    });
    parallel_for(2, [&](std::size_t side) {
        std::vector<End>& unsorted = side == 0 ? starts : ends;
        hwy::Sorter()(unsorted.data(), unsorted.size(), hwy::SortAscending());
    });

    Assembly assembly = without_graph(contigs.size());
    for (std::span<const End> later_ends = ends, later_starts = starts; !later_ends.empty();) {
        const std::uint64_t hash = later_ends[0].hi;
        const auto leaving = take_run(later_ends, hash);
        const auto entering = take_run(later_starts, hash);
        if (hash != 0 && std::max(leaving.size(), entering.size()) <= kMostBranches)
            link_all(leaving, entering, assembly);
    }
    normalise_links(assembly.links);
    assembly.segment_names = contigs.names;
    assembly.segment_lengths = contigs.lengths;
    assembly.segment_coverage = assembly.coverage;
    std::ranges::iota(assembly.path_offsets, 0);
    for (std::uint32_t i = 0; i < contigs.size(); ++i) assembly.path_steps.push_back(Strand::of(i, false));
    return assembly;
}

}  // namespace magloom::assembly
