#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "magloom/random.hpp"

namespace magloom::simulate {

struct Genome {
    std::string name;
    std::string bases;
    double depth;
};

/// Invents genomes, each from a Markov chain of its own, at depths that rise evenly on a log scale.
std::vector<Genome> invent_genomes(std::size_t count, std::size_t length, double least_depth, double most_depth,
                                   Random& random);

std::string other_strand(std::string bases);

}  // namespace magloom::simulate
