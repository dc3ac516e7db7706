#include "long_reads.hpp"

#include <algorithm>
#include <cmath>

#include "magloom/io/output_file.hpp"

namespace magloom::simulate {
namespace {

/// Substitutions, insertions and deletions are equally common.
std::string noisy_read(const std::string& genome, std::size_t length, double error_rate, Random& random) {
    std::string read;
    for (std::size_t at = random.below(genome.size()); read.size() < length;
         at = at + 1 == genome.size() ? 0 : at + 1) {
        if (random.uniform() >= error_rate) {
            read += genome[at];
            continue;
        }
        const std::uint64_t kind = random.below(3);
        if (kind == 0) read += "ACTG"[((genome[at] >> 1) + 1 + random.below(3)) & 3];
        if (kind == 1) read += {"ACGT"[random.below(4)], genome[at]};
    }
    return random.below(2) == 0 ? read : other_strand(read);
}

}  // namespace

void write_long_reads(const std::vector<Genome>& genomes, double mean_length, double error_rate, Random& random,
                      const std::string& reads_path, const std::string& truth_path) {
    constexpr double kLengthSpread = 0.4;
    std::vector<const Genome*> origins;
    for (const Genome& genome : genomes) {
        origins.insert(origins.end(),
                       std::lround(genome.depth * static_cast<double>(genome.bases.size()) / mean_length), &genome);
    }
    random.shuffle(origins);

    const auto quality = static_cast<char>('!' + std::lround(-10 * std::log10(std::max(error_rate, 1e-5))));
    OutputFile reads(reads_path);
    OutputFile truth(truth_path);
    for (std::size_t i = 0; i < origins.size(); ++i) {
        const double length = mean_length * std::exp(kLengthSpread * (random.normal() - kLengthSpread / 2));
        const std::string read = noisy_read(origins[i]->bases, std::lround(length), error_rate, random);
        reads.print("@read_{}\n{}\n+\n{}\n", i + 1, read, std::string(read.size(), quality));
        truth.print("read_{}\t{}\t{}\n", i + 1, origins[i]->name, read.size());
    }
    reads.close();
    truth.close();
}

}  // namespace magloom::simulate
