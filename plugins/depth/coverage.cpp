#include "coverage.hpp"

#include <atomic>
#include <bit>
#include <numeric>
#include <utility>

#include "magloom/parallel.hpp"

namespace magloom::depth {
namespace {

/// Whole numbers, so the order in which tiles add to them does not matter.
struct Sums {
    std::atomic<std::uint64_t> depths = 0;
    std::atomic<std::uint64_t> squares = 0;
};

std::vector<std::uint64_t> lay_end_to_end(std::span<const std::uint32_t> lengths) {
    std::vector<std::uint64_t> starts(lengths.size() + 1);
    std::inclusive_scan(lengths.begin(), lengths.end(), starts.begin() + 1, std::plus(), std::uint64_t{0});
    return starts;
}

std::uint64_t edge_of(std::uint64_t contig_length) { return contig_length > 2 * kEdgeBases + 1 ? kEdgeBases : 0; }

/// The changes of depth in a tile. A bit marks each, so that reading them back skips the bases in between.
class Steps {
public:
    void prepare(std::size_t size) {
        steps_.resize(size);
        marks_.resize(size / 64 + 1);
        position_ = 0;
    }

    void add(std::uint32_t position, std::int32_t step) {
        steps_[position] += step;
        marks_[position / 64] |= std::uint64_t{1} << (position % 64);
    }

    /// The sums of the depth and of its square from the last call's end to this one. It clears the steps it passes.
    std::pair<std::uint64_t, std::uint64_t> sum_until(std::size_t end) {
        std::uint64_t depths = 0;
        std::uint64_t squares = 0;
        const auto advance = [&](std::size_t to) {
            const std::uint64_t area = depth_ * (to - std::exchange(position_, to));
            depths += area;
            squares += area * depth_;
        };
        for (std::size_t word = position_ / 64; word <= end / 64; ++word) {
            for (std::uint64_t& marks = marks_[word]; marks != 0; marks &= marks - 1) {
                const std::size_t at = word * 64 + std::countr_zero(marks);
                if (at >= end) break;
                advance(at);
                depth_ += std::exchange(steps_[at], 0);
            }
        }
        advance(end);
        return {depths, squares};
    }

private:
    std::vector<std::int32_t> steps_;
    std::vector<std::uint64_t> marks_;
    std::size_t position_ = 0;
    std::int64_t depth_ = 0;
};

}  // namespace

Coverage::Coverage(std::span<const std::uint32_t> contig_lengths, const SpoolRoom& room)
    : starts_(lay_end_to_end(contig_lengths)), tiles_(starts_.back() / kTileBases + 1, room) {}

Moments Coverage::moments(const DivergenceLimits& limits) const {
    const std::size_t contig_count = starts_.size() - 1;
    std::vector<Sums> sums(contig_count);
    PerWorker<Steps> buffers;
    parallel_for(tiles_.bucket_count(), [&](std::size_t tile) {
        Steps& steps = buffers.local();
        steps.prepare(kTileBases + 1);
        bool covered = false;
        tiles_.for_each_page(tile, [&](std::span<const Span> spans) {
            covered = true;
            for (const Span& span : spans) {
                if (span.read_kind / 2U > limits[span.read_kind % 2]) continue;
                steps.add(span.offset, 1);
                steps.add(span.offset + span.length, -1);
            }
        });
        if (!covered) return;

        const std::uint64_t origin = tile * kTileBases;
        const auto within_tile = [&](std::uint64_t at) { return std::clamp(at, origin, origin + kTileBases) - origin; };
        std::size_t contig = std::ranges::upper_bound(starts_, origin) - starts_.begin() - 1;
        for (; contig < contig_count && starts_[contig] < origin + kTileBases; ++contig) {
            const std::uint64_t edge = edge_of(starts_[contig + 1] - starts_[contig]);
            steps.sum_until(within_tile(starts_[contig] + edge));
            const auto [depths, squares] = steps.sum_until(within_tile(starts_[contig + 1] - edge));
            sums[contig].depths += depths;
            sums[contig].squares += squares;
        }
        steps.sum_until(kTileBases + 1);
    });

    Moments moments{std::vector<float>(contig_count), std::vector<float>(contig_count)};
    for (std::size_t contig = 0; contig < contig_count; ++contig) {
        const std::uint64_t length = starts_[contig + 1] - starts_[contig];
        const auto bases = static_cast<double>(length - 2 * edge_of(length));
        const double mean = static_cast<double>(sums[contig].depths) / std::max(bases, 1.0);
        const double scatter = static_cast<double>(sums[contig].squares) - bases * mean * mean;
        moments.means[contig] = static_cast<float>(mean);
        moments.variances[contig] = static_cast<float>(std::max(scatter, 0.0) / std::max(bases - 1, 1.0));
    }
    return moments;
}

}  // namespace magloom::depth
