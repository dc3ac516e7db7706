#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <string_view>

namespace magloom {

/// A bijection whose every output bit depends on every input bit (the finaliser of SplitMix64).
constexpr std::uint64_t mix64(std::uint64_t value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
    value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
    return value ^ (value >> 31);
}

/// The seed of an independent stream, such as that of one chunk of a parallel loop.
constexpr std::uint64_t derive_seed(std::uint64_t seed, std::uint64_t stream) {
    return mix64(seed + mix64(stream + 0x9e3779b97f4a7c15));
}

constexpr std::uint64_t derive_seed(std::uint64_t seed, std::string_view stream) {
    for (const char letter : stream) seed = derive_seed(seed, static_cast<unsigned char>(letter));
    return seed;
}

/// SplitMix64. Unlike the distributions of <random>, its numbers are the same with every standard library.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    std::uint64_t next() { return mix64(state_ += 0x9e3779b97f4a7c15); }
    /// An integer in [0, bound).
    std::uint64_t below(std::uint64_t bound) { return next() % bound; }
    /// A number in (0, 1).
    double uniform() { return (static_cast<double>(next() >> 12) + 0.5) * 0x1p-52; }
    double normal() {
        const double radius = std::sqrt(-2 * std::log(uniform()));
        return radius * std::cos(2 * std::numbers::pi * uniform());
    }

    template <class Container>
    void shuffle(Container& values) {
        for (std::size_t size = values.size(); size > 1; --size) std::swap(values[size - 1], values[below(size)]);
    }

private:
    std::uint64_t state_;
};

}  // namespace magloom
