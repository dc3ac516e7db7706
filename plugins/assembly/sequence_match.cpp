#include "sequence_match.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "magloom/large_array.hpp"
#include "magloom/random.hpp"
#include "strand_view.hpp"

namespace magloom::assembly {
namespace {

StrandView view_of(const GraphFile& file, Strand strand) {
    return {file.sequences[strand.segment()], strand.reverse()};
}

/// The k of a de Bruijn graph, which FASTG does not state: the longest overlap that most links have. Otherwise 0.
std::uint32_t common_overlap(const GraphFile& file) {
    constexpr std::uint32_t kLongest = 255;
    constexpr std::size_t kSampledLinks = 100;
    const std::vector<Link>& links = file.graph.links;
    const std::size_t sampled = std::min(links.size(), kSampledLinks);
    for (std::uint32_t overlap = kLongest; overlap > 0; --overlap) {
        std::size_t agreeing = 0;
        for (std::size_t i = 0; i < sampled; ++i) {
            const Link link = links[i * links.size() / sampled];
            const StrandView from = view_of(file, link.from);
            const StrandView to = view_of(file, link.to);
            const bool long_enough = overlap < std::min(from.length(), to.length());
            if (long_enough && same_bases(from, from.length() - overlap, to, 0, overlap)) ++agreeing;
        }
        if (2 * agreeing > sampled) return overlap;
    }
    return 0;
}

/// Finds the segment that starts at a place in a contig. A strand's key is the word that ends just past the overlap,
/// where the branches of a junction first differ.
class SegmentFinder {
public:
    explicit SegmentFinder(const GraphFile& file) : file_(file), overlap_(common_overlap(file)) {
        constexpr std::uint32_t kShortestKey = 16;
        key_end_ = overlap_ + 1 < kShortestKey ? StrandView::kWord : overlap_ + 1;
        key_width_ = std::min(key_end_, StrandView::kWord);
        slots_ = LargeArray<Slot>(std::bit_ceil(8 * file.graph.segment_count()));
        slots_.claim();
        std::vector<Slot> entries;  // A few at a time, so that their slots are fetched together.
        for (Strand strand; strand.segment() < file.graph.segment_count(); entries.clear()) {
            for (; entries.size() < 64 && strand.segment() < file.graph.segment_count(); ++strand.code) {
                const StrandView view = view_of(file, strand);
                if (view.length() < key_end_) continue;
                entries.push_back({key_at(view, 0), strand});
                __builtin_prefetch(&slots_[slot_of(entries.back().key, 0)]);
            }
            for (const Slot& entry : entries) insert(entry);
        }
    }

    /// The segments along the contig. Empty unless they make up most of it and one of them is flush with an end, which
    /// is seldom so in another assembly of the same genomes.
    std::vector<Strand> thread(const StrandView& contig) const {
        std::vector<Strand> steps;
        std::uint32_t covered = 0;
        std::uint32_t reached = 0;
        bool flush = false;
        for (std::uint32_t position = 0; position + key_end_ <= contig.length();) {
            const auto strand = longest_at(contig, position);
            if (!strand) {
                ++position;
                continue;
            }
            const std::uint32_t end = position + view_of(file_, *strand).length();
            steps.push_back(*strand);
            covered += end - std::max(position, reached);
            reached = end;
            flush |= position == 0 || end == contig.length();
            position = end - overlap_;
        }
        if (!flush || covered < contig.length() / 2) steps.clear();
        return steps;
    }

private:
    /// Bounds the work at a low-complexity key that very many segments have.
    static constexpr std::size_t kMostProbes = 256;
    static constexpr std::uint64_t kEmpty = 0;
    struct Slot {
        std::uint64_t key = kEmpty;
        Strand strand;
    };

    std::uint64_t key_at(const StrandView& view, std::uint32_t start) const {
        return kEmpty + 1 + view.word(start + key_end_ - key_width_, key_width_);
    }
    std::size_t slot_of(std::uint64_t key, std::size_t probe) const {
        return (mix64(key) + probe) & (slots_.size() - 1);
    }

    void insert(Slot entry) {
        for (std::size_t probe = 0; probe < kMostProbes; ++probe) {
            Slot& slot = slots_[slot_of(entry.key, probe)];
            if (slot.key != kEmpty) continue;
            slot = entry;
            return;
        }
    }

    std::optional<Strand> longest_at(const StrandView& contig, std::uint32_t position) const {
        const std::uint64_t key = key_at(contig, position);
        std::optional<Strand> best;
        std::uint32_t best_length = 0;
        for (std::size_t probe = 0; probe < kMostProbes; ++probe) {
            const Slot& slot = slots_[slot_of(key, probe)];
            if (slot.key == kEmpty) break;
            if (slot.key != key) continue;
            const StrandView segment = view_of(file_, slot.strand);
            if (segment.length() <= best_length || segment.length() > contig.length() - position) continue;
            if (!same_bases(contig, position, segment, 0, segment.length())) continue;
            best = slot.strand;
            best_length = segment.length();
        }
        return best;
    }

    const GraphFile& file_;
    std::uint32_t overlap_;
    std::uint32_t key_end_;
    std::uint32_t key_width_;
    LargeArray<Slot> slots_;
};

}  // namespace

void match_by_sequence(const GraphFile& file, const Reads& contigs, std::vector<std::vector<Strand>>& paths) {
    if (std::ranges::none_of(paths, &std::vector<Strand>::empty)) return;
    if (std::ranges::none_of(file.sequences, &PackedSequence::length)) return;

    const SegmentFinder finder(file);
    contigs.for_each_batch([&](std::size_t, const PackedBatch& batch) {
        for (std::size_t i = 0; i < batch.size(); ++i) {
            if (paths[batch.first + i].empty()) paths[batch.first + i] = finder.thread({batch[i]});
        }
    });
}

}  // namespace magloom::assembly
