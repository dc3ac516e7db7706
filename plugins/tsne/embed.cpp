#include "embed.hpp"

#include <algorithm>
#include <numeric>

#include "affinities.hpp"
#include "gradient.hpp"
#include "magloom/parallel.hpp"
#include "magloom/random.hpp"
#include "principal_axes.hpp"

namespace magloom::tsne {
namespace {

/// Gradient descent with momentum on one coordinate, whose gain grows while it keeps its direction (Jacobs 1988).
struct Descent {
    float velocity = 0;
    float gain = 1;

    float step(float slope, float rate) {
        constexpr float kMomentum = 0.8F;
        constexpr float kLongestStep = 5;
        const auto downhill = static_cast<float>(velocity * slope < 0);
        gain += downhill * 0.2F + (1 - downhill) * (0.01F - 0.2F * gain);
        velocity = std::min(std::max(kMomentum * velocity - rate * gain * slope, -kLongestStep), kLongestStep);
        return velocity;
    }
};

void descend(std::vector<Point>& map, Gradient& gradient, int iterations, float exaggeration,
             const std::function<void()>& tick) {
    // The largest rate at which the attraction does not overshoot (Belkina et al. 2019).
    const float rate = static_cast<float>(map.size()) / exaggeration;
    std::vector<Descent> across(map.size()), up(map.size());
    for (int iteration = 0; iteration < iterations; ++iteration) {
        const auto slopes = gradient.at(map, exaggeration);
        parallel_chunks(map.size(), 2048, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                map[i].x += across[i].step(slopes[i].x, rate);
                map[i].y += up[i].step(slopes[i].y, rate);
            }
        });
        tick();
    }
}

}  // namespace

Matrix embed(const Matrix& points, const Settings& settings, const std::function<void()>& tick) {
    Matrix result(points.rows, 2);
    if (points.rows < 2) return result;
    Matrix turned = onto_principal_axes(points);
    if (std::ranges::all_of(turned.values, [](float value) { return value == 0; })) return result;

    // Equal rows would all pick the same neighbours. Slightly shaken, they form an ordinary cluster.
    Random random(settings.seed);
    for (float& value : turned.values) value += 1e-5F * static_cast<float>(random.uniform() - 0.5);

    std::vector<std::uint32_t> order(points.rows);
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t row) { return turned(row, 0); });
    turned = turned.select(order);

    const double perplexity = std::clamp(static_cast<double>(points.rows - 1) / 3, 1.0, settings.perplexity);
    const std::size_t neighbour_count = std::min(points.rows - 1, static_cast<std::size_t>(3 * perplexity));
    Gradient gradient(affinities(nearest_neighbours(turned, neighbour_count), perplexity), settings.angle);

    // Starting from the first two principal axes keeps the overall layout. The noise lets a line unfold.
    std::vector<Point> map(points.rows);
    for (std::size_t i = 0; i < map.size(); ++i) {
        const float second = turned.columns > 1 ? turned(i, 1) : 0;
        map[i] = {1e-4F * turned(i, 0), 1e-4F * second + 1e-6F * static_cast<float>(random.normal())};
    }
    descend(map, gradient, settings.early_iterations, settings.early_exaggeration, tick);
    descend(map, gradient, settings.iterations, settings.exaggeration, tick);

    for (std::size_t i = 0; i < map.size(); ++i) {
        result(order[i], 0) = map[i].x;
        result(order[i], 1) = map[i].y;
    }
    return result;
}

}  // namespace magloom::tsne
