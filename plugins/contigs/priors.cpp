#include "priors.hpp"

#include <algorithm>

#include "magloom/parallel.hpp"

namespace magloom::contigs {
namespace {

/// Odds that a starting bin is right about a contig, against any one alternative. They are modest, because
/// the binner that made it saw much the same evidence.
constexpr float kStartOdds = 12;

/// Contigs of unseen genomes often pass for those of a relative, so there are more of them than are counted.
constexpr float kUnseenExcess = 1.5F;

/// A starting bin corresponds to a group as far as either makes up the other, so merges and splits keep the bonus.
std::unordered_map<std::uint64_t, float> start_bonuses(const Features& features, const Grouping& grouping,
                                                       const Grouping& start) {
    using Bases = std::unordered_map<std::uint64_t, std::uint64_t>;
    PerWorker<Bases> parts;
    parallel_chunks(features.size(), 4096, [&](std::size_t begin, std::size_t end) {
        Bases& part = parts.local();
        for (std::size_t contig = begin; contig < end; ++contig)
            part[pair_key(start[contig], grouping[contig])] += features.lengths[contig];
    });
    Bases common, bin_bases, group_bases;
    parts.for_each([&](const Bases& part) {
        for (const auto& [key, bases] : part) {
            common[key] += bases;
            bin_bases[key >> 32] += bases;
            group_bases[key & UINT32_MAX] += bases;
        }
    });
    std::unordered_map<std::uint64_t, float> table;
    for (const auto& [key, bases] : common) {
        const auto smaller = static_cast<float>(std::min(bin_bases[key >> 32], group_bases[key & UINT32_MAX]));
        const float overlap = std::min(1.0F, 2 * static_cast<float>(bases) / std::max(smaller, 1.0F));
        table[key] = overlap * overlap * std::log(kStartOdds);
    }
    return table;
}

}  // namespace

Priors::Priors(const Features& features, const Grouping& grouping, std::size_t group_count,
               std::span<const Grouping> starts)
    : features_(features),
      grouping_(grouping),
      starts_(starts),
      counts_(group_count + 1, kLengthClasses),
      shares_(group_count + 1) {
    for (std::size_t contig = 0; contig < features.size(); ++contig) {
        ++counts_(grouping[contig] + 1, length_class(features.lengths[contig]));
        ++shares_[grouping[contig] + 1];
    }
    for (float& share : shares_) share /= static_cast<float>(features.size());
    for (const Grouping& start : starts) bonuses_.push_back(start_bonuses(features, grouping, start));
}

float Priors::log_prior(std::uint32_t contig, std::int32_t group) const {
    constexpr float kPseudoCount = 3;
    const float own = grouping_[contig] == group ? 1 : 0;
    float total = std::log(counts_(group + 1, length_class(features_.lengths[contig])) - own + kPseudoCount);
    if (group == kNone) return total + std::log(kUnseenExcess);
    for (std::size_t i = 0; i < starts_.size(); ++i) {
        if (starts_[i][contig] == kNone) continue;
        const auto found = bonuses_[i].find(pair_key(starts_[i][contig], group));
        if (found != bonuses_[i].end()) total += found->second;
    }
    return total;
}

}  // namespace magloom::contigs
