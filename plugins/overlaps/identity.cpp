#include "identity.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "magloom/parallel.hpp"

namespace magloom::overlaps {
namespace {

constexpr int kRounds = 4;
constexpr std::size_t kReadsPerTask = 4096;
/// Errors cluster along a read, and strains differ a little, so matches vary by this much more than by chance.
constexpr float kPairVariance = 0.12F * 0.12F;
constexpr float kFirstReadVariance = 0.3F * 0.3F;
constexpr float kLeastReadVariance = 0.04F * 0.04F;
/// Relatives keep at most this share of the matches, as a square root: about 98% identity.
constexpr float kClosestRelative = 0.8F;
constexpr float kOddsOfRelative = 0.2F;
constexpr float kOddsOfBreak = 0.01F;

/// The share of seeds that a typical read keeps.
float typical_intact_share(const Candidates& candidates) {
    std::vector<double> matches(candidates.by_block.size());
    std::vector<double> trials(matches.size());
    parallel_for(matches.size(), [&](std::size_t block) {
        const auto sum = [&overlaps = candidates.by_block[block]](auto field) {
            return std::accumulate(overlaps.begin(), overlaps.end(), 0.0,
                                   [&](double total, const Overlap& overlap) { return total + overlap.*field; });
        };
        matches[block] = sum(&Overlap::matches);
        trials[block] = sum(&Overlap::trials);
    });
    return static_cast<float>(std::sqrt(std::accumulate(matches.begin(), matches.end(), 1.0) /
                                        std::accumulate(trials.begin(), trials.end(), 2.0)));
}

/// A straight line through points of known variance, and the scatter about it that they do not explain.
struct Regression {
    double count = 0, sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0, sum_yy = 0, known_variance = 0;

    void add(double x, double y, double variance) {
        count += 1, sum_x += x, sum_y += y;
        sum_xx += x * x, sum_xy += x * y, sum_yy += y * y;
        known_variance += variance;
    }
    void add(const Regression& more) {
        count += more.count, sum_x += more.sum_x, sum_y += more.sum_y;
        sum_xx += more.sum_xx, sum_xy += more.sum_xy, sum_yy += more.sum_yy;
        known_variance += more.known_variance;
    }
    double covariance() const { return sum_xy - sum_x * sum_y / count; }
    double slope() const { return covariance() / (sum_xx - sum_x * sum_x / count + 1e-6); }
    double at(double x) const { return sum_y / count + slope() * (x - sum_x / count); }
    double scatter() const {
        return (sum_yy - sum_y * sum_y / count - slope() * covariance() - known_variance) / count;
    }
};

class ReadAccuracy {
public:
    ReadAccuracy(const Candidates& candidates, const Layout& layout, const Items& items);

    float intact_share(std::uint32_t rank) const { return reads_[rank].intact; }
    void judge(Candidates& candidates) const;
    void learn(const Ends& ends);

private:
    struct Read {
        float intact;
        float variance;  ///< Of the logarithm of `intact`.
        float claimed_error_rate;
    };
    /// Apart from Read, which other threads look at while this is summed.
    struct Evidence {
        float matches = 0;
        float chances = 0;  ///< Matches to expect if this read had no errors.
    };
    void judge(Overlap& overlap) const;
    void update(bool with_qualities);

    std::vector<Read> reads_;
    std::vector<Evidence> evidence_;
};

ReadAccuracy::ReadAccuracy(const Candidates& candidates, const Layout& layout, const Items& items) {
    const float typical = typical_intact_share(candidates);
    reads_.reserve(items.size());
    for (std::uint32_t rank = 0; rank < items.size(); ++rank) {
        reads_.push_back({typical, kFirstReadVariance, claimed_error_rate(items, layout.item(rank))});
    }
}

void ReadAccuracy::judge(Candidates& candidates) const {
    parallel_for(candidates.by_block.size(), [&](std::size_t block) {
        for (Overlap& overlap : candidates.by_block[block]) judge(overlap);
    });
}

void ReadAccuracy::judge(Overlap& overlap) const {
    const Read& query = reads_[overlap.query];
    const Read& target = reads_[overlap.target];
    const float rate = query.intact * target.intact;
    const float inner_trials = std::max<float>(overlap.trials - overlap.overhang, overlap.matches);

    // One match is free: it marks where the overhang starts. Square roots of counts are nearly normal.
    const float matches = static_cast<float>(overlap.matches) - 1;
    const float expected = rate * (inner_trials - 1);
    const float spread =
        0.5F * std::sqrt((1 - 0.8F * rate) / expected + kPairVariance + query.variance + target.variance);
    const float kept = std::min(std::sqrt(matches / expected), 1.0F);
    const float shortfall = (1 - kept) / spread;
    const float tail = 1 / (1 + shortfall * shortfall / 15);  // Student's t, with 15 degrees of freedom.
    const float if_identical = 0.4F / spread * (tail * tail) * (tail * tail) * (tail * tail) * (tail * tail);
    const float if_related = 1 / (1 + std::exp(1.7F * (kept - kClosestRelative) / spread)) / kClosestRelative;

    // The rate of matches inside is uncertain, which makes a long run without any less surprising.
    const float evidence = std::min(inner_trials, 20 / rate);
    const float inner_rate = std::min(matches / inner_trials, rate);
    const float surprise = inner_rate * evidence * std::log1p(overlap.overhang / (evidence * (1 - 0.5F * inner_rate)));
    overlap.identical = if_identical / (if_identical + kOddsOfRelative * if_related);
    overlap.unbroken = 1 / (1 + kOddsOfBreak * std::exp(std::min(surprise, 50.0F)));
}

void ReadAccuracy::learn(const Ends& ends) {
    evidence_.assign(reads_.size(), {});
    ends.for_each([&](const End& end) {
        const Overlap& overlap = end.overlap;
        const float expected = overlap.trials * reads_[overlap.query].intact * reads_[overlap.target].intact;
        const float weight = overlap.identical * overlap.unbroken / (1 + expected * kPairVariance);
        evidence_[end.rank()].matches += weight * static_cast<float>(overlap.matches);
        evidence_[end.rank()].chances += weight * overlap.trials * reads_[end.other_rank()].intact;
    });
    update(true);
    update(false);
}

void ReadAccuracy::update(bool with_qualities) {
    constexpr float kAmpleMatches = 15;
    constexpr double kFewestReads = 20;
    const auto in_class = [&](const Read& read) { return std::isnan(read.claimed_error_rate) != with_qualities; };
    const auto claim = [&](const Read& read) { return with_qualities ? read.claimed_error_rate : 0; };
    std::vector<Regression> parts(reads_.size() / kReadsPerTask + 1);
    parallel_chunks(reads_.size(), kReadsPerTask, [&](std::size_t begin, std::size_t end) {
        Regression part;
        for (std::size_t rank = begin; rank < end; ++rank) {
            const Read& read = reads_[rank];
            const auto [matches, chances] = evidence_[rank];
            if (!in_class(read) || chances * read.intact < kAmpleMatches) continue;
            const float intact = std::sqrt(read.intact * matches / chances);
            part.add(claim(read), std::log(intact), (1 - intact * intact) / matches / 4);
        }
        parts[begin / kReadsPerTask] = part;
    });
    Regression prior;
    for (const Regression& part : parts) prior.add(part);
    if (prior.count < kFewestReads) return;

    const float prior_matches = 1 / std::max(static_cast<float>(prior.scatter()), kLeastReadVariance);
    parallel_chunks(reads_.size(), kReadsPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t rank = begin; rank < end; ++rank) {
            Read& read = reads_[rank];
            const auto [matches, chances] = evidence_[rank];
            if (!in_class(read)) continue;
            const auto expected = static_cast<float>(std::exp(prior.at(claim(read))));
            // Both reads of an overlap move at once, so each goes half of the way.
            const float observed = chances > 0 ? std::sqrt(read.intact * matches / chances) : 0;
            const float weight = chances * read.intact;
            read.intact =
                std::clamp((prior_matches * expected + weight * observed) / (prior_matches + weight), 1e-3F, 1.0F);
            read.variance = 1 / (prior_matches + weight);
        }
    });
}

}  // namespace

std::vector<float> judge_overlaps(Candidates& candidates, const Ends& ends, const Layout& layout, const Items& items) {
    ReadAccuracy accuracy(candidates, layout, items);
    for (int round = 0; round < kRounds; ++round) {
        accuracy.judge(candidates);
        accuracy.learn(ends);
    }
    accuracy.judge(candidates);
    std::vector<float> intact_shares(items.size());
    for (std::uint32_t rank = 0; rank < items.size(); ++rank) intact_shares[rank] = accuracy.intact_share(rank);
    return intact_shares;
}

}  // namespace magloom::overlaps
