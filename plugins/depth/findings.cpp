#include "findings.hpp"

#include <utility>

namespace magloom::depth {

void Findings::move_to(SampleTally& tally) {
    tally.reads += std::exchange(reads, 0);
    tally.placed_reads += std::exchange(placed_reads, 0);
    for (const Insert& insert : inserts) tally.profile.add_insert(insert.size, insert.face_inward);
    const Gap* gap = gaps.data();
    for (const auto& [fragment, placement, mate_elsewhere, gap_count] : found) {
        tally.profile.add_read(placement);
        if (tally.coverage) {
            std::uint32_t begin = placement.begin;
            for (const Gap* const last = gap + gap_count; gap != last; begin = gap++->end) {
                tally.coverage->add(placement, begin, gap->begin);
            }
            tally.coverage->add(placement, begin, placement.end);
        }
        if (!tally.bridges) continue;
        if (mate_elsewhere) tally.bridges->add_mate(fragment, placement);
        if (placement.mate == Mate::none) tally.bridges->add_part(fragment, placement);
    }
    found.clear();
    gaps.clear();
    inserts.clear();
}

}  // namespace magloom::depth
