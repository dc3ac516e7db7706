#include "library.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace magloom::depth {
namespace {

/// MetaBAT's 97% identity, which keeps most reads of related species out.
constexpr std::uint32_t kStrainDivergence = 30;

std::uint64_t total(std::span<const std::uint64_t> histogram) {
    return std::accumulate(histogram.begin(), histogram.end(), std::uint64_t{0});
}

/// 0 for an empty histogram.
std::uint32_t quantile(std::span<const std::uint64_t> histogram, double share) {
    const double wanted = share * static_cast<double>(total(histogram));
    std::uint32_t value = 0;
    for (std::uint64_t seen = histogram[0]; static_cast<double>(seen) < wanted;) seen += histogram[++value];
    return value;
}

}  // namespace

DivergenceLimits LibraryProfile::limits() const {
    DivergenceLimits limits{};
    for (const bool long_reads : {false, true}) {
        const Histogram& bases = bases_by_divergence_[long_reads];
        // If a tenth of short reads pass as it is, the rest owe their divergence to other strains, not to errors.
        const bool accurate = !long_reads && quantile(bases, 0.1) <= kStrainDivergence;
        const std::uint32_t allowance = accurate ? 0 : quantile(bases, 0.5) * 3 / 2;
        limits[long_reads] = std::min(kMaxDivergence, kStrainDivergence + allowance);
    }
    return limits;
}

FilterSummary LibraryProfile::summarise(const DivergenceLimits& limits) const {
    const bool long_reads = total(bases_by_divergence_[1]) > total(bases_by_divergence_[0]);
    const std::span<const std::uint64_t> bases = bases_by_divergence_[long_reads];
    const auto identity = [](double divergence) { return 1 - divergence / kMaxDivergence; };
    return {.median_identity = identity(quantile(bases, 0.5)),
            .min_identity = identity(limits[long_reads]),
            .kept_share = static_cast<double>(total(bases.first(limits[long_reads] + 1))) /
                          std::max(1.0, static_cast<double>(total(bases)))};
}

Inserts LibraryProfile::inserts() const {
    const bool face_inward = total(inserts_[1]) >= total(inserts_[0]);
    const Histogram& sizes = inserts_[face_inward];
    if (total(sizes) == 0) return {};
    const std::uint32_t lower = quantile(sizes, 0.25);
    const std::uint32_t upper = quantile(sizes, 0.75);
    return {.median = quantile(sizes, 0.5), .longest = upper + 3 * (upper - lower), .face_inward = face_inward};
}

}  // namespace magloom::depth
