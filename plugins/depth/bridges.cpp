#include "bridges.hpp"

#include <algorithm>
#include <tuple>

#include "magloom/concatenate.hpp"
#include "magloom/parallel.hpp"
#include "magloom/sum_repeats.hpp"

namespace magloom::depth {
namespace {

/// Below this mapping quality a read may belong to another copy of a repeat.
constexpr std::uint8_t kMinQuality = 10;
/// Neighbouring contigs overlap by the assembler's k, which a fragment does not have to cover twice.
constexpr std::uint32_t kContigOverlap = 150;
/// A long read links each contig to this many of the following ones, which is enough to step over repeats.
constexpr std::size_t kReach = 8;

/// How far short of a contig's end an alignment may stop.
std::uint32_t end_slack(const Placement& placement) { return std::min(20 + placement.length() / 10, 500U); }

/// Reads that merely share a name, as in concatenated runs, do not make a pair.
bool is_pair(std::span<const Placement> placements) {
    return placements.size() == 2 && placements[0].mate == Mate::first && placements[1].mate == Mate::second &&
           placements[0].contig != placements[1].contig;
}

Link link_between(const Placement& first, const Placement& second) {
    return {{std::min(first.contig, second.contig), std::max(first.contig, second.contig)}, 1};
}

}  // namespace

void add_links(std::vector<Link>& links, std::span<const Link> more) {
    const auto middle = links.insert(links.end(), more.begin(), more.end());
    std::ranges::inplace_merge(links, middle, {}, &Link::contigs);
    sum_repeats(links, &Link::contigs, &Link::fragments);
}

bool Bridges::enters(const Placement& placement) const {
    const std::uint32_t room = placement.room_behind(lengths_[placement.contig]);
    return placement.bases_before > room && room <= end_slack(placement);
}

bool Bridges::leaves(const Placement& placement) const {
    const std::uint32_t room = placement.room_ahead(lengths_[placement.contig]);
    return placement.bases_after > room && room <= end_slack(placement);
}

bool Bridges::spans_gap(const Placement& first, const Placement& second, const Inserts& inserts) const {
    const auto fragment_within = [&](const Placement& mate) {
        const std::uint32_t length = lengths_[mate.contig];
        return mate.length() + (inserts.face_inward ? mate.room_ahead(length) : mate.room_behind(length));
    };
    return fragment_within(first) + fragment_within(second) <= inserts.longest + kContigOverlap;
}

template <class Result, class Collect>
std::vector<Result> Bridges::for_each_fragment(Collect collect) const {
    std::vector<std::vector<Result>> results(pieces_.bucket_count());
    parallel_for(pieces_.bucket_count(), [&](std::size_t bucket) {
        std::vector<Piece> buffer;
        const std::span<Piece> pieces = pieces_.read(bucket, buffer);
        // By every field, so that the order in which the pieces came leaves no trace.
        std::ranges::sort(pieces, {}, [](const Piece& piece) {
            const Placement& at = piece.placement;
            return std::tie(piece.fragment, at.mate, at.bases_before, at.contig, at.begin, at.end, at.bases_after,
                            at.divergence, at.quality, at.reverse);
        });
        std::vector<Placement> placements;
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            placements.push_back(pieces[i].placement);
            if (i + 1 < pieces.size() && pieces[i + 1].fragment == pieces[i].fragment) continue;
            if (placements.size() > 1) collect(placements, results[bucket]);
            placements.clear();
        }
    });
    return concatenate(std::move(results));
}

std::vector<Link> Bridges::links(const Inserts& inserts, const DivergenceLimits& limits) const {
    const auto doubtful = [&](const Placement& at) {
        return at.quality < kMinQuality || at.divergence > limits[at.is_long_read()];
    };
    auto links = for_each_fragment<Link>([&](std::vector<Placement>& placements, std::vector<Link>& found) {
        if (is_pair(placements)) {
            if (std::ranges::none_of(placements, doubtful) && spans_gap(placements[0], placements[1], inserts)) {
                found.push_back(link_between(placements[0], placements[1]));
            }
            return;
        }
        std::erase_if(placements, [&](const Placement& at) { return at.mate != Mate::none || doubtful(at); });
        const std::size_t earlier = found.size();
        for (std::size_t i = 0; i < placements.size(); ++i) {
            for (std::size_t j = i + 1; j < std::min(placements.size(), i + 1 + kReach); ++j) {
                const Placement& from = placements[i];
                const Placement& to = placements[j];
                if (from.contig != to.contig && leaves(from) && enters(to)) found.push_back(link_between(from, to));
            }
        }
        // A read that passes through a contig twice is still one witness.
        const auto own = found.begin() + earlier;
        std::ranges::sort(own, found.end(), {}, &Link::contigs);
        found.erase(std::unique(own, found.end()), found.end());
    });
    std::ranges::sort(links, {}, &Link::contigs);
    sum_repeats(links, &Link::contigs, &Link::fragments);
    return links;
}

std::vector<MatePair> Bridges::mate_pairs() const {
    return for_each_fragment<MatePair>([](const std::vector<Placement>& placements, std::vector<MatePair>& found) {
        if (!is_pair(placements)) return;
        const auto [low, high] = std::ranges::minmax(placements, {}, &Placement::contig);
        const auto first_base = [](const Placement& at) { return at.reverse ? at.end - 1 : at.begin; };
        found.push_back({.contigs = {low.contig, high.contig},
                         .positions = {first_base(low), first_base(high)},
                         .library = 0,
                         .divergence = std::max(low.divergence, high.divergence),
                         .quality = std::min(low.quality, high.quality)});
    });
}

}  // namespace magloom::depth
