#include "placer.hpp"

#include <algorithm>
#include <cstdlib>

namespace magloom::depth {
namespace {

/// The mapping quality of a place that has no rival.
constexpr std::uint8_t kSure = 60;
/// Mates that lie together are preferred until lying apart matches more than this many further seeds.
constexpr std::uint32_t kPairBonus = 2;
/// Long enough for mate-pair libraries.
constexpr std::int64_t kFarthestMate = 20'000;
/// A shorter stretch in the midst of an unrelated read is a conserved motif rather than the read's origin.
constexpr std::uint32_t kShortestPart = 100;

/// Keys are short enough for one match to be chance.
bool is_credible(const Chain& chain, const Sketch::Read& read) { return chain.votes >= std::min(2U, read.seed_count); }

/// Higher is better. Equals are ordered at random, so the copies of a repeat share its reads as with an aligner.
std::uint64_t rank(std::uint64_t votes, const Chain& chain, std::uint64_t fragment) {
    return votes << 32 |
           static_cast<std::uint32_t>(mix64(fragment ^ (std::uint64_t{chain.contig} << 32 | chain.first_position)));
}

std::uint32_t most_votes(const std::vector<Chain>& chains) {
    return chains.empty() ? 0 : std::ranges::max(chains, {}, &Chain::votes).votes;
}

}  // namespace

Extension Placer::extended(const Chain& chain, const Sketch::Read& read) const {
    Extension extension = extend(chain, sketch_->seeds_of(read), read, contig_lengths_[chain.contig]);
    extension.placement.quality = kSure;
    return extension;
}

// The best chain takes its part of the read, then the best among the rest, and so on.
void Placer::place_single(const Sketch::Read& read, std::uint64_t fragment) {
    std::vector<Chain>& chains = chains_[0];
    std::erase_if(chains, [&](const Chain& chain) { return !is_credible(chain, read); });
    std::ranges::sort(chains, std::greater(), [&](const Chain& chain) { return rank(chain.votes, chain, fragment); });
    const std::size_t earlier = findings_.found.size();
    taken_.reset(read.seed_count);
    for (const Chain& chain : chains) {
        const std::uint32_t width = chain.last_seed - chain.first_seed + 1;
        std::uint32_t covered = 0;
        taken_.for_each_overlap(chain, [&](std::size_t index, const Chain& taken, std::uint32_t shared) {
            covered += shared;
            const bool is_rival = 2 * shared > width && 20 * chain.votes >= 19 * taken.votes;
            if (is_rival && chain.contig != taken.contig) findings_.found[earlier + index].placement.quality = 0;
        });
        if (2 * covered > width) continue;
        auto [placement, seeds] = extended(chain, read);
        if (placement.length() < std::min(kShortestPart, read.length / 3)) continue;
        placement.divergence = divergence_of(chain.votes, seeds);
        taken_.add(chain);
        findings_.found.push_back({fragment, placement});
    }
    findings_.placed_reads += findings_.found.size() > earlier ? 1 : 0;
}

void Placer::place_pair(const Pair& reads, std::uint64_t fragment) {
    std::array<const Chain*, 2> best{};
    std::uint64_t best_rank = 0;
    for (const Chain& first : chains_[0]) {
        const auto begin = std::ranges::lower_bound(chains_[1], first.contig, {}, &Chain::contig);
        for (const Chain& second : std::span(begin, chains_[1].end())) {
            if (second.contig != first.contig) break;
            const std::int64_t distance = std::int64_t{first.first_position} - second.first_position;
            if (first.reverse == second.reverse || std::abs(distance) > kFarthestMate) continue;
            const std::uint64_t own_rank = rank(first.votes + second.votes, first, fragment);
            if (own_rank <= best_rank) continue;
            best_rank = own_rank;
            best = {&first, &second};
        }
    }
    if (best[0] && best[0]->votes + best[1]->votes + kPairBonus >= most_votes(chains_[0]) + most_votes(chains_[1])) {
        place_together(reads, best, fragment);
    } else {
        place_apart(reads, fragment);
    }
}

void Placer::place_together(const Pair& reads, const std::array<const Chain*, 2>& chains, std::uint64_t fragment) {
    std::array<Extension, 2> mates = {extended(*chains[0], reads[0]), extended(*chains[1], reads[1])};
    // One read has too few seeds to tell errors from another species; both together do far better.
    const std::uint16_t divergence =
        divergence_of(chains[0]->votes + chains[1]->votes, mates[0].seeds + mates[1].seeds);
    for (Extension& mate : mates) {
        mate.placement.divergence = divergence;
        findings_.found.push_back({fragment, mate.placement});
    }
    findings_.placed_reads += 2;
    const Placement& forward = mates[chains[0]->reverse ? 1 : 0].placement;
    const Placement& reverse = mates[chains[0]->reverse ? 0 : 1].placement;
    const bool face_inward = forward.begin < reverse.end;
    findings_.inserts.push_back({face_inward ? reverse.end - forward.begin : forward.end - reverse.begin, face_inward});
}

void Placer::place_apart(const Pair& reads, std::uint64_t fragment) {
    const std::size_t earlier = findings_.found.size();
    for (std::size_t mate = 0; mate < reads.size(); ++mate) {
        const std::vector<Chain>& chains = chains_[mate];
        if (chains.empty()) continue;
        const Chain best =
            std::ranges::max(chains, {}, [&](const Chain& chain) { return rank(chain.votes, chain, fragment); });
        if (!is_credible(best, reads[mate])) continue;
        auto [placement, seeds] = extended(best, reads[mate]);
        placement.divergence = divergence_of(best.votes, seeds);
        const auto is_rival = [&](const Chain& chain) {
            return chain.votes == best.votes && chain.contig != best.contig;
        };
        if (std::ranges::any_of(chains, is_rival)) placement.quality = 0;
        findings_.found.push_back({fragment, placement});
    }
    const std::span<Findings::Found> own = std::span(findings_.found).subspan(earlier);
    findings_.placed_reads += own.size();
    if (own.size() == 2 && own[0].placement.contig != own[1].placement.contig) {
        own[0].mate_elsewhere = own[1].mate_elsewhere = true;
    }
}

void Placer::place(const SeedIndex& index, std::span<const std::uint32_t> contig_lengths, const Sketch& sketch,
                   std::uint64_t parcel) {
    sketch_ = &sketch;
    contig_lengths_ = contig_lengths;
    findings_.reads += sketch.reads.size();
    for (std::size_t i = 0; i < sketch.reads.size(); ++i) {
        const std::uint64_t fragment = mix64(parcel << 32 | i);
        const Sketch::Read& read = sketch.reads[i];
        finder_.find(index, sketch, read, chains_[0]);
        if (read.mate == Mate::first) {
            const Sketch::Read& mate = sketch.reads[++i];
            finder_.find(index, sketch, mate, chains_[1]);
            place_pair({read, mate}, fragment);
        } else {
            place_single(read, fragment);
        }
    }
}

}  // namespace magloom::depth
