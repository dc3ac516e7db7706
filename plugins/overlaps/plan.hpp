#pragma once

#include <cstdint>

#include "magloom/artifacts/reads.hpp"
#include "sketch.hpp"

namespace magloom::overlaps {

/// Errors for each collapsed base in the noisiest part of the input, so that a mixture is sketched for its worst reads.
/// It needs no qualities: where two reads share a long k-mer, it counts how often the next bases agree too.
/// Reads that share too little to tell are taken to be noisy.
double estimate_error_rate(const Reads& reads);

/// A k long enough that chance matches are rare in so many bases, and a density that leaves a few matches in each
/// kilobase of overlap.
SketchPlan plan_sketch(double error_rate, std::uint64_t bases);

}  // namespace magloom::overlaps
