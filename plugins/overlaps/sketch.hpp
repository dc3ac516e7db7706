#pragma once

#include <cstdint>
#include <vector>

#include "magloom/packed_sequence.hpp"

namespace magloom::overlaps {

/// Which k-mers stand for a read. They are taken after runs of one base are collapsed, which undoes the commonest
/// error of every long-read instrument.
struct SketchPlan {
    static constexpr unsigned kShortest = 15;
    static constexpr unsigned kLongest = 29;

    unsigned k = 21;        ///< Odd, so that no k-mer is its own reverse complement.
    double density = 0.01;  ///< The share of k-mers that is kept.
};

struct Seed {
    std::uint64_t hash;      ///< The same on both strands.
    std::uint32_t position;  ///< Of the k-mer's first base, in the collapsed read.
    bool reverse;
};

/// Sketches one read after another, reusing its buffers.
class Sketcher {
public:
    /// Collapses the read's runs, and keeps at most `max_length` of the bases that remain.
    void load(const PackedSequence& read, std::uint32_t max_length = UINT32_MAX);
    /// The loaded read. It has no stretches: a run of N has become a base or a few.
    PackedSequence collapsed() const { return {words_.data(), length_, {}}; }

    /// The chosen k-mers of the loaded read, from left to right, except those of short tandem repeats.
    /// A k-mer is chosen or not by its letters alone, on either strand.
    const std::vector<Seed>& seeds(const SketchPlan& plan);

private:
    std::vector<std::uint64_t> words_;
    std::uint32_t length_ = 0;
    std::vector<std::uint16_t> chosen_;
    std::vector<std::uint32_t> positions_;
    std::vector<Seed> seeds_;
};

}  // namespace magloom::overlaps
