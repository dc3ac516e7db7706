#include "megahit.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "graph_file.hpp"
#include "magloom/random.hpp"
#include "placement.hpp"
#include "strand_view.hpp"

namespace magloom::assembly {
namespace {

/// A strand's first or last bases, as a 64-bit hash. The hash is 0 if the contig is too short or they hold an N.
struct End {
    std::uint64_t hash = 0;
    Strand strand;
};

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

std::span<const End> with_hash(const std::vector<End>& sorted, std::uint64_t hash) {
    return {std::ranges::lower_bound(sorted, hash, {}, &End::hash),
            std::ranges::upper_bound(sorted, hash, {}, &End::hash)};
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
                starts[strand.code] = {hash_bases(view, 0, overlap), strand};
                ends[strand.code] = {hash_bases(view, view.length() - overlap, overlap), strand};
            }
        }
    });
    std::ranges::sort(starts, {}, &End::hash);
    std::ranges::sort(ends, {}, &End::hash);

    Assembly assembly = without_graph(contigs.size());
    for (const End& end : ends) {
        const auto following = with_hash(starts, end.hash);
        if (end.hash == 0 || following.empty() || following.size() > kMostBranches) continue;
        if (with_hash(ends, end.hash).size() > kMostBranches) continue;
        for (const End& start : following) {
            assembly.links.push_back({end.strand, start.strand});
            if (end.strand == start.strand) assembly.circular[end.strand.segment()] = 1;
        }
    }
    normalise_links(assembly.links);
    assembly.segment_names = contigs.names;
    assembly.segment_lengths = contigs.lengths;
    assembly.segment_coverage = assembly.coverage;
    std::iota(assembly.path_offsets.begin(), assembly.path_offsets.end(), 0);
    for (std::uint32_t i = 0; i < contigs.size(); ++i) assembly.path_steps.push_back(Strand::of(i, false));
    return assembly;
}

}  // namespace magloom::assembly
