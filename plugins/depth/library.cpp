#include "library.hpp"

#include <numeric>
#include <span>

namespace magloom::depth {
namespace {

/// MetaBAT's 97% identity, which keeps most reads of related species out.
constexpr std::uint32_t kStrainDivergence = 30;
constexpr std::uint64_t kLongestShortRead = 500;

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

std::uint32_t LibraryProfile::median_divergence() const { return quantile(bases_by_divergence_, 0.5); }

std::uint32_t LibraryProfile::max_divergence() const {
    const std::uint32_t median = median_divergence();
    // Accurate short reads owe their divergence to strains rather than errors, so it earns them no allowance.
    const bool short_reads = total(bases_by_divergence_) <= kLongestShortRead * reads_;
    if (short_reads && median <= kStrainDivergence) return kStrainDivergence;
    // Error rates differ between the reads of one run by about half of their median.
    return std::min(kMaxDivergence, kStrainDivergence + median * 3 / 2);
}

std::uint64_t LibraryProfile::bases_within(std::uint32_t divergence) const {
    return total(std::span(bases_by_divergence_).first(divergence + 1));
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
