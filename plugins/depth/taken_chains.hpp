#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "chains.hpp"

namespace magloom::depth {

/// The chains that have taken a part of one read. They are listed by zones of its seeds, because a read that crosses
/// thousands of contigs could not afford to compare all pairs.
class TakenChains {
public:
    void reset(std::uint32_t seed_count) {
        chains_.clear();
        zones_.resize(std::max<std::size_t>(zones_.size(), seed_count / kZoneSeeds + 1));
        for (std::uint32_t zone = 0; zone <= seed_count / kZoneSeeds; ++zone) zones_[zone].clear();
    }

    void add(const Chain& chain) {
        for (std::uint32_t zone = chain.first_seed / kZoneSeeds; zone <= chain.last_seed / kZoneSeeds; ++zone) {
            zones_[zone].push_back(chains_.size());
        }
        chains_.push_back(chain);
    }

    /// Calls visit(index, taken, seeds in both) once for each that overlaps `chain`. The index counts calls of add().
    template <class Visit>
    void for_each_overlap(const Chain& chain, Visit visit) const {
        for (std::uint32_t zone = chain.first_seed / kZoneSeeds; zone <= chain.last_seed / kZoneSeeds; ++zone) {
            for (const std::size_t index : zones_[zone]) {
                const std::uint32_t first = std::max(chain.first_seed, chains_[index].first_seed);
                const std::uint32_t last = std::min(chain.last_seed, chains_[index].last_seed);
                if (first <= last && first / kZoneSeeds == zone) visit(index, chains_[index], last - first + 1);
            }
        }
    }

private:
    static constexpr std::uint32_t kZoneSeeds = 256;

    std::vector<Chain> chains_;
    std::vector<std::vector<std::size_t>> zones_;
};

}  // namespace magloom::depth
