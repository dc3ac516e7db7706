#pragma once

#include <cstdint>
#include <vector>

#include "chain.hpp"
#include "magloom/parallel.hpp"

namespace magloom::overlaps {

/// An overlap, seen from one of its two reads.
struct End {
    const Overlap& overlap;
    bool at_query;

    std::uint32_t rank() const { return at_query ? overlap.query : overlap.target; }
    std::uint32_t other_rank() const { return at_query ? overlap.target : overlap.query; }
    CellRange range() const { return at_query ? overlap.on_query : overlap.on_target; }
    /// The overhang lies at this read's right.
    bool overhang_follows() const { return overlap.overhang_follows != (!at_query && overlap.reverse); }
};

/// An index of the candidates by both of their reads, so that threads can sum something for every read without locks.
class Ends {
public:
    /// No overlap may be added to the candidates or removed while the index is in use.
    Ends(const Candidates& candidates, const Layout& layout);

    /// Calls visit(end) for both ends of every overlap. One thread sees all ends at the reads of a block, and a
    /// read's ends come in the order of their queries.
    template <class Visit>
    void for_each(Visit visit) const {
        constexpr std::size_t kLead = 16;
        parallel_for(targeted_.size(), [&](std::size_t block) {
            for (const Overlap& overlap : candidates_.by_block[block]) visit(End{overlap, true});
            const std::vector<std::uint64_t>& keys = targeted_[block];
            for (std::size_t i = 0; i < keys.size(); ++i) {
                if (i + kLead < keys.size()) {
                    __builtin_prefetch(&overlap_of(keys[i + kLead]).query);
                    __builtin_prefetch(&overlap_of(keys[i + kLead]).unbroken);
                }
                visit(End{overlap_of(keys[i]), false});
            }
        });
    }

private:
    const Overlap& overlap_of(std::uint64_t key) const { return candidates_.by_block[key >> 32][key & UINT32_MAX]; }

    const Candidates& candidates_;
    /// For each block, the overlaps whose target lies in it, as sorted keys: [the query's block][index in that block].
    std::vector<std::vector<std::uint64_t>> targeted_;
};

}  // namespace magloom::overlaps
