#include "chains.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace magloom::depth {
namespace {

/// The seeds that may fail beyond a chain, counted as the matches expected of them. Chance exceeds it once in 400.
constexpr std::uint64_t kMostMissedMatches = 6;

/// How far insertions and deletions may shift the diagonal between neighbouring matches.
std::uint32_t band_of(std::uint32_t read_length) { return 12 + std::min(read_length / 32, 400U); }

}  // namespace

Chain ChainFinder::join(std::span<Hit> hits) {
    if (hits.front().diagonal != hits.back().diagonal) {
        std::ranges::sort(hits, {}, [](const Hit& hit) { return std::pair(hit.seed, hit.position); });
    }
    std::uint32_t votes = 1;
    for (std::size_t i = 1; i < hits.size(); ++i) votes += hits[i].seed != hits[i - 1].seed;
    const Hit& first = hits.front();
    const Hit& last = hits.back();
    const auto strand = static_cast<std::uint32_t>(first.diagonal >> 32);
    return {strand / 2, strand % 2 == 1, votes, first.seed, last.seed, first.position, last.position};
}

void ChainFinder::find(const SeedIndex& index, const Sketch& sketch, const Sketch::Read& read,
                       std::vector<Chain>& chains) {
    hits_.clear();
    for (std::uint32_t i = 0; i < read.seed_count; ++i) {
        const Seed seed = sketch.seeds[read.first_seed + i];
        index.for_each_match(sketch.seeds, read.first_seed + i, [&](const SeedIndex::Match& match) {
            const std::uint64_t strand = 2 * match.contig + (match.reverse ? 1 : 0);
            const std::uint32_t diagonal =
                match.position + (match.reverse ? seed.position : read.length - seed.position);
            hits_.push_back({strand << 32 | diagonal, i, match.position});
        });
    }
    const auto order = [](const Hit& hit) { return std::pair(hit.diagonal, hit.seed); };
    if (!std::ranges::is_sorted(hits_, {}, order)) std::ranges::sort(hits_, {}, order);

    chains.clear();
    const std::uint32_t band = band_of(read.length);
    for (std::size_t begin = 0, end = 1; begin < hits_.size(); begin = end++) {
        while (end < hits_.size() && hits_[end].diagonal - hits_[end - 1].diagonal <= band) ++end;
        chains.push_back(join(std::span(hits_).subspan(begin, end - begin)));
    }
}

Extension extend(const Chain& chain, std::span<const Seed> seeds, const Sketch::Read& read,
                 std::uint32_t contig_length) {
    Placement placement{.contig = chain.contig,
                        .begin = std::min(chain.first_position, chain.last_position),
                        .end = std::max(chain.first_position, chain.last_position) + kSeedLength,
                        .bases_before = seeds[chain.first_seed].position,
                        .bases_after = read.length - seeds[chain.last_seed].position - kSeedLength,
                        .reverse = chain.reverse,
                        .mate = read.mate};
    const std::uint32_t inner = chain.last_seed - chain.first_seed + 1;
    const auto is_chance = [&](std::uint64_t failed) {
        return failed * (chain.votes - 1) < kMostMissedMatches * (inner + 1);
    };

    std::uint32_t back = std::min(placement.bases_before, placement.room_behind(contig_length));
    std::uint32_t first = chain.first_seed;
    while (first > 0 && seeds[first - 1].position >= placement.bases_before - back) --first;
    if (!is_chance(chain.first_seed - first)) std::tie(back, first) = std::pair(0U, chain.first_seed);

    std::uint32_t ahead = std::min(placement.bases_after, placement.room_ahead(contig_length));
    std::uint32_t last = chain.last_seed;
    while (last + 1 < seeds.size() && seeds[last + 1].position <= seeds[chain.last_seed].position + ahead) ++last;
    if (!is_chance(last - chain.last_seed)) std::tie(ahead, last) = std::pair(0U, chain.last_seed);

    placement.begin -= chain.reverse ? ahead : back;
    placement.end += chain.reverse ? back : ahead;
    placement.bases_before -= back;
    placement.bases_after -= ahead;
    return {placement, last - first + 1};
}

std::uint16_t divergence_of(std::uint32_t votes, std::uint32_t seeds) {
    if (votes == seeds) return 0;
    const float identity = std::pow(static_cast<float>(votes) / static_cast<float>(seeds), 1.0F / kSeedLength);
    return static_cast<std::uint16_t>(std::lround((1 - identity) * kMaxDivergence));
}

}  // namespace magloom::depth
