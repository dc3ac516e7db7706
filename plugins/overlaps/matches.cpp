#include "matches.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <atomic>
#include <bit>

#include "magloom/parallel.hpp"

namespace magloom::overlaps {
namespace {

/// A seed is matched with only a few of the best reads that share it, so that work grows with depth, not its square.
/// The best of many are long enough that fewer will do.
constexpr std::size_t kPartners = 5;
constexpr std::size_t kPartnersOfMany = 3;
constexpr std::size_t kManyCopies = 16;

/// A spooled seed is [as much of its hash as fits][cell][reverse]. Sorting lines up equal seeds, best read first.
unsigned place_bits(const Layout& layout) { return std::bit_width(layout.cell_count()) + 1; }

std::size_t seed_bucket_count(const Reads& reads, const SketchPlan& plan) {
    constexpr double kSeedsPerBucket = 100'000;
    const auto wanted =
        static_cast<std::size_t>(static_cast<double>(reads.known_bases()) * plan.density / kSeedsPerBucket);
    return std::min<std::size_t>(std::bit_ceil(wanted), 512);
}

void spool_seeds(const Reads& reads, const Layout& layout, const SketchPlan& plan, WordSpool& seeds, Matches& matches,
                 Context& context) {
    const std::uint64_t hash_mask = ~std::uint64_t{0} << place_bits(layout);
    const std::uint64_t bucket_mask = seeds.bucket_count() - 1;
    PerWorker<Sketcher> sketchers;
    WordSpool::Writers writers(seeds);
    context.start_progress("sketching", reads.size());
    reads.for_each_batch([&](std::size_t, const PackedBatch& batch) {
        Sketcher& sketcher = sketchers.local();
        WordSpool::Writer& writer = writers.local();
        for (std::size_t i = 0; i < batch.size(); ++i) {
            const std::uint32_t rank = layout.rank(batch.first + i);
            const std::uint64_t first_cell = layout.first_cell(rank);
            sketcher.load(batch[i], kMostCells * kCellBases - 1);
            matches.used_cells[rank] = sketcher.collapsed().length / kCellBases + 1;
            for (const Seed& seed : sketcher.seeds(plan)) {
                const std::uint64_t cell = first_cell + (seed.position + plan.k / 2) / kCellBases;
                ++matches.seeds_in_cell[cell];
                writer.add(seed.hash & bucket_mask, (seed.hash & hash_mask) | cell << 1 | (seed.reverse ? 1 : 0));
            }
        }
        context.advance(batch.size());
    });
    writers.flush();
}

void match_sorted_seeds(std::span<const std::uint64_t> seeds, const Layout& layout, WordSpool::Writer& writer) {
    const std::uint64_t place_mask = (std::uint64_t{1} << place_bits(layout)) - 1;
    const unsigned block_bits = layout.block_bits();
    for (std::size_t first = 0, last = 0; first < seeds.size(); first = last) {
        for (last = first + 1; last < seeds.size() && (seeds[last] ^ seeds[first]) <= place_mask;) ++last;
        const auto copies = seeds.subspan(first, last - first);
        if (copies.size() == 1) continue;
        const std::uint64_t count = Match::encode_copies(copies.size() - 1);
        const std::size_t partners = copies.size() < kManyCopies ? kPartners : kPartnersOfMany;
        for (std::size_t i = 0; i < copies.size(); ++i) {
            const std::uint64_t cell = (copies[i] & place_mask) >> 1;
            const std::size_t block = cell >> block_bits;
            const std::uint64_t query = count | (cell - (block << block_bits));
            for (std::size_t j = 0; j < std::clamp<std::size_t>(i, 1, partners); ++j) {
                const std::uint64_t target = (copies[j] & place_mask) ^ (copies[i] & 1);
                const std::uint64_t role = (j == 0 ? Match::kFirst : 0) | (j + 1 == partners ? Match::kLast : 0);
                writer.add(block, target << Match::kReverseShift | role | query);
            }
        }
    }
}

}  // namespace

const std::array<float, 64> Match::kCopies = [] {
    std::array<float, 64> copies{};
    for (int code = 0; code < std::ssize(copies); ++code) copies[code] = code < 16 ? code : std::exp2((code + 8) / 6.0);
    return copies;
}();

void for_each_bucket(const WordSpool& spool, unsigned copies, std::uint64_t memory_limit,
                     const std::function<void(std::size_t)>& visit) {
    const std::size_t count = spool.bucket_count();
    std::size_t largest = 1;
    for (std::size_t bucket = 0; bucket < count; ++bucket) largest = std::max(largest, spool.size_of(bucket));
    const std::size_t threads = std::max<std::size_t>(1, memory_limit / 4 / (copies * largest * sizeof(std::uint64_t)));
    if (threads >= worker_count()) return parallel_for(count, visit);
    std::atomic<std::size_t> next = 0;
    parallel_for(threads, [&](std::size_t /*task*/) {
        for (std::size_t bucket = next++; bucket < count; bucket = next++) visit(bucket);
    });
}

Matches find_matches(const Reads& reads, const Layout& layout, const SketchPlan& plan, Context& context) {
    // Going through the scratch file costs little more than fresh memory does, so the spools keep little.
    constexpr std::size_t kMostFiles = 64;
    const SpoolRoom room{.scratch_directory = context.scratch_directory(),
                         .resident_bytes = std::min<std::uint64_t>(context.memory_limit() / 16, 64 << 20),
                         .file_count = std::min<std::size_t>(4 * worker_count(), kMostFiles)};
    Matches matches{std::make_unique<WordSpool>(layout.block_count(), room),
                    LargeArray<std::uint8_t>(layout.cell_count()), std::vector<std::uint16_t>(reads.size())};
    matches.seeds_in_cell.claim();
    WordSpool seeds(seed_bucket_count(reads, plan), room);
    spool_seeds(reads, layout, plan, seeds, matches, context);

    PerWorker<std::vector<std::uint64_t>> buffers;
    WordSpool::Writers writers(*matches.by_block);
    context.start_progress("matching", seeds.bucket_count());
    for_each_bucket(seeds, 1, context.memory_limit(), [&](std::size_t bucket) {
        const auto records = seeds.take(bucket, buffers.local());
        hwy::Sorter()(records.data(), records.size(), hwy::SortAscending());
        match_sorted_seeds(records, layout, writers.local());
        context.advance(1);
    });
    writers.flush();
    return matches;
}

}  // namespace magloom::overlaps
