#include "gradient.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "magloom/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gradient.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace magloom::tsne::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, 16>;
using Floats = hn::Vec<Tag>;

/// Student's kernel, 1 / (1 + d^2).
HWY_INLINE Floats kernel(Floats gap_x, Floats gap_y) {
    return hn::ApproximateReciprocal(hn::MulAdd(gap_x, gap_x, hn::MulAdd(gap_y, gap_y, hn::Set(Tag(), 1))));
}

/// Fetching the neighbours is what attraction costs, so a point is packed into one word: two 16-bit multiples of the
/// returned unit, y above x.
float pack(std::span<const Point> points, std::int32_t* packed) {
    float reach_x = 1e-30F, reach_y = reach_x;
    for (const Point& point : points) {
        reach_x = std::max(reach_x, std::abs(point.x));
        reach_y = std::max(reach_y, std::abs(point.y));
    }
    const float scale = 32767 / std::max(reach_x, reach_y);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const auto across = static_cast<std::int32_t>(points[i].x * scale + 32768.5F);
        const auto up = static_cast<std::int32_t>(points[i].y * scale + 32768.5F) - 32768;
        packed[i] = up * 65536 + across;
    }
    return 1 / scale;
}

HWY_INLINE auto gather(const std::int32_t* values, const std::int32_t* indexes) {
    const hn::RebindToSigned<Tag> words;
#if HWY_TARGET == HWY_AVX2
    // The gather instruction of most processors without AVX-512 is slower than single loads.
    const auto at = [&](int lane) { return values[static_cast<std::uint32_t>(indexes[lane])]; };
    return hn::Vec<decltype(words)>{_mm256_setr_epi32(at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7))};
#else
    return hn::GatherIndex(words, values, hn::LoadU(words, indexes));
#endif
}

/// Sums p * kernel * gap over the neighbours of each point in a range.
void attract(const Graph& graph, const std::int32_t* packed, float unit, std::size_t begin, std::size_t end,
             Point* forces) {
    const Tag tag;
    const hn::RebindToSigned<Tag> words;
    const auto* targets = reinterpret_cast<const std::int32_t*>(graph.targets.data());
    const auto low_half = hn::Set(words, 0xffff);
    for (std::size_t point = begin; point < end; ++point) {
        const auto own = hn::Set(words, packed[point]);
        auto sum_x = hn::Zero(tag), sum_y = sum_x;
        const std::size_t last = graph.offsets[point + 1];
        for (std::size_t at = graph.offsets[point]; at < last; at += hn::Lanes(tag)) {
            const auto others = gather(packed, targets + at);
            const auto gap_x = hn::ConvertTo(tag, (own & low_half) - (others & low_half)) * hn::Set(tag, unit);
            const auto gap_y =
                hn::ConvertTo(tag, hn::ShiftRight<16>(own) - hn::ShiftRight<16>(others)) * hn::Set(tag, unit);
            const auto weight = hn::IfThenElseZero(hn::FirstN(tag, std::min(last - at, hn::Lanes(tag))),
                                                   hn::LoadU(tag, graph.weights.data() + at));
            const auto pull = weight * kernel(gap_x, gap_y);
            sum_x = hn::MulAdd(pull, gap_x, sum_x);
            sum_y = hn::MulAdd(pull, gap_y, sum_y);
        }
        forces[point] = {hn::GetLane(hn::SumOfLanes(tag, sum_x)), hn::GetLane(hn::SumOfLanes(tag, sum_y))};
    }
}

/// One vector of a patch's points, and what they have felt so far.
struct Targets {
    Floats x, y;
    Floats push_x = hn::Zero(Tag()), push_y = hn::Zero(Tag()), kernel_sum = hn::Zero(Tag());

    HWY_INLINE void feel(const Body& body) {
        const auto gap_x = x - hn::Set(Tag(), body.x), gap_y = y - hn::Set(Tag(), body.y);
        const auto each = kernel(gap_x, gap_y), all = each * hn::Set(Tag(), body.mass), push = each * all;
        kernel_sum = kernel_sum + all;
        push_x = hn::MulAdd(push, gap_x, push_x);
        push_y = hn::MulAdd(push, gap_y, push_y);
    }
};

/// Sums kernel^2 * gap over all points, for each point of a patch. Returns the sum of the kernel itself.
double repel(const CellTree& tree, std::size_t patch, Point* forces) {
    const Tag tag;
    const auto members = tree.members(patch);
    const auto bodies = tree.bodies();
    std::array<float, CellTree::kPatchSize> xs{}, ys{}, sums{};
    for (std::size_t i = 0; i < members.size(); ++i) {
        xs[i] = bodies[members[i]].x;
        ys[i] = bodies[members[i]].y;
    }
    const auto load = [&](std::size_t at) { return Targets{hn::LoadU(tag, &xs[at]), hn::LoadU(tag, &ys[at])}; };
    const auto store = [&](const Targets& targets, std::size_t at) {
        hn::StoreU(targets.push_x, tag, &xs[at]);
        hn::StoreU(targets.push_y, tag, &ys[at]);
        hn::StoreU(targets.kernel_sum, tag, &sums[at]);
    };
    for (std::size_t at = 0; at < members.size(); at += 2 * hn::Lanes(tag)) {
        Targets first = load(at), second = load(at + hn::Lanes(tag));
        for (const std::uint32_t source : tree.sources(patch)) {
            first.feel(bodies[source]);
            second.feel(bodies[source]);
        }
        store(first, at);
        store(second, at + hn::Lanes(tag));
    }
    double total = 0;
    for (std::size_t i = 0; i < members.size(); ++i) {
        forces[members[i]] = {xs[i], ys[i]};
        total += sums[i] - 1;  // A point is no partner of itself.
    }
    return total;
}

}  // namespace magloom::tsne::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace magloom::tsne {
HWY_EXPORT(pack);
HWY_EXPORT(attract);
HWY_EXPORT(repel);

namespace {
constexpr std::size_t kCallsPerTree = 10;
constexpr std::size_t kPatchesPerTask = 2;
}  // namespace

Gradient::Gradient(Graph affinities, float angle)
    : affinities_(std::move(affinities)),
      angle_(angle),
      packed_(affinities_.size()),
      attraction_(affinities_.size()),
      repulsion_(affinities_.size()) {
    // The last row's last vector reads past its end.
    affinities_.targets.resize(affinities_.targets.size() + 16);
    affinities_.weights.resize(affinities_.targets.size());
}

std::span<const Point> Gradient::at(std::span<const Point> points, float exaggeration) {
    if (calls_++ % kCallsPerTree == 0) tree_.rebuild(points, angle_);
    tree_.refresh(points);
    const float unit = HWY_DYNAMIC_DISPATCH(pack)(points, packed_.data());
    kernel_sums_.resize(tree_.patch_count());
    parallel_chunks(tree_.patch_count(), kPatchesPerTask, [&](std::size_t begin, std::size_t end) {
        const std::size_t first = begin * CellTree::kPatchSize;
        const std::size_t last = std::min(end * CellTree::kPatchSize, points.size());
        HWY_DYNAMIC_DISPATCH(attract)(affinities_, packed_.data(), unit, first, last, attraction_.data());
        for (std::size_t patch = begin; patch < end; ++patch) {
            kernel_sums_[patch] = HWY_DYNAMIC_DISPATCH(repel)(tree_, patch, repulsion_.data());
        }
    });
    // The floor matters for a handful of distant points, whose sum is lost in the rounding of their own terms.
    const double kernel_sum = std::max(std::accumulate(kernel_sums_.begin(), kernel_sums_.end(), 0.0), 0.01);
    const auto share = static_cast<float>(1 / kernel_sum);
    for (std::size_t i = 0; i < points.size(); ++i) {
        attraction_[i] = {exaggeration * attraction_[i].x - share * repulsion_[i].x,
                          exaggeration * attraction_[i].y - share * repulsion_[i].y};
    }
    return attraction_;
}

}  // namespace magloom::tsne
#endif
