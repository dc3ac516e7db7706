#include "ends.hpp"

#include <hwy/contrib/sort/vqsort.h>

namespace magloom::overlaps {

Ends::Ends(const Candidates& candidates, const Layout& layout)
    : candidates_(candidates), targeted_(layout.block_count()) {
    WordSpool keys(layout.block_count(), {.scratch_directory = {}, .resident_bytes = INT64_MAX});
    WordSpool::Writers writers(keys);
    parallel_for(layout.block_count(), [&](std::uint64_t block) {
        WordSpool::Writer& writer = writers.local();
        std::uint64_t key = block << 32;
        for (const Overlap& overlap : candidates.by_block[block]) {
            writer.add(layout.first_cell(overlap.target) >> layout.block_bits(), key++);
        }
    });
    writers.flush();
    parallel_for(layout.block_count(), [&](std::size_t block) {
        const auto own = keys.take(block, targeted_[block]);
        hwy::Sorter()(own.data(), own.size(), hwy::SortAscending());
    });
}

}  // namespace magloom::overlaps
