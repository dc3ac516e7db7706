#include "assembly.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "magloom/io/output_file.hpp"

namespace magloom::simulate {
namespace {

constexpr std::size_t kReadLength = 150;
constexpr std::size_t kShortestContig = 300;

/// A read lies on the contig that holds its middle, with the rest clipped.
struct Placement {
    Placement(std::span<const Contig> contigs, std::size_t begin) {
        const auto after =
            std::ranges::partition_point(contigs, [&](const Contig& c) { return c.begin <= begin + kReadLength / 2; });
        contig = &*(after - 1);
        const std::size_t first = std::max(begin, contig->begin);
        const std::size_t end = std::min(begin + kReadLength, contig->begin + contig->bases.size());
        const auto clip = [](std::size_t size) { return size == 0 ? "" : fmt::format("{}S", size); };
        position = first - contig->begin + 1;
        cigar = fmt::format("{}{}M{}", clip(first - begin), end - first, clip(begin + kReadLength - end));
        bases = contig->genome->bases.substr(begin, kReadLength);
    }

    const Contig* contig;
    std::size_t position;
    std::string cigar;
    std::string bases;
};

class SampleWriter {
public:
    SampleWriter(const std::vector<Contig>& contigs, const SamplePaths& paths)
        : sam_(paths.alignments), first_(paths.first_mates), second_(paths.second_mates) {
        sam_.write("@HD\tVN:1.6\tSO:unsorted\n");
        for (const Contig& contig : contigs) sam_.print("@SQ\tSN:{}\tLN:{}\n", contig.name, contig.bases.size());
    }

    void add_pair(std::span<const Contig> contigs, std::size_t begin, std::size_t insert) {
        const std::array mates{Placement(contigs, begin), Placement(contigs, begin + insert - kReadLength)};
        const bool together = mates[0].contig == mates[1].contig;
        constexpr std::array kFlags{0x61, 0x91};  // Paired and facing each other; 0x2 is added for one contig.
        const std::string qualities(kReadLength, 'I');
        ++pairs_;
        for (int mate = 0; mate < 2; ++mate) {
            const Placement& self = mates[mate];
            const Placement& other = mates[1 - mate];
            sam_.print("pair_{}\t{}\t{}\t{}\t60\t{}\t{}\t{}\t{}\t{}\t*\tNM:i:0\n", pairs_,
                       kFlags[mate] | (together ? 2 : 0), self.contig->name, self.position, self.cigar,
                       together ? "=" : other.contig->name, other.position,
                       together ? static_cast<int>(insert) * (1 - 2 * mate) : 0, self.bases);
            (mate == 0 ? first_ : second_)
                .print("@pair_{}\n{}\n+\n{}\n", pairs_, mate == 0 ? self.bases : other_strand(self.bases), qualities);
        }
    }

    void close() {
        for (OutputFile* file : {&sam_, &first_, &second_}) file->close();
    }

private:
    OutputFile sam_;
    OutputFile first_;
    OutputFile second_;
    std::size_t pairs_ = 0;
};

}  // namespace

std::vector<Contig> cut_into_contigs(const std::vector<Genome>& genomes, Random& random) {
    std::vector<Contig> contigs;
    for (const Genome& genome : genomes) {
        for (std::size_t begin = 0; begin < genome.bases.size(); begin += contigs.back().bases.size()) {
            std::size_t length = kShortestContig + std::lround(1500 * std::exp(1.3 * random.normal()));
            if (begin + length + kShortestContig > genome.bases.size()) length = genome.bases.size() - begin;
            contigs.push_back({{}, &genome, begin, std::string_view(genome.bases).substr(begin, length)});
        }
    }
    std::vector<std::size_t> numbers;  // Shuffled, so that a name tells nothing of the genome.
    while (numbers.size() < contigs.size()) numbers.push_back(numbers.size() + 1);
    random.shuffle(numbers);
    for (std::size_t i = 0; i < contigs.size(); ++i) contigs[i].name = fmt::format("contig_{}", numbers[i]);
    return contigs;
}

void write_contigs(const std::vector<Contig>& contigs, const std::string& fasta_path, const std::string& truth_path) {
    OutputFile fasta(fasta_path);
    OutputFile truth(truth_path);
    for (const Contig& contig : contigs) {
        fasta.print(">{}\n{}\n", contig.name, contig.bases);
        truth.print("{}\t{}\t{}\n", contig.name, contig.genome->name, contig.bases.size());
    }
    fasta.close();
    truth.close();
}

void write_graph(const std::vector<Contig>& contigs, Random& random, const std::string& path) {
    constexpr double kDeadEnds = 0.25;
    constexpr double kRepeats = 0.02;
    OutputFile gfa(path);
    gfa.write("H\tVN:Z:1.0\n");
    for (const Contig& contig : contigs) gfa.print("S\t{}\t{}\n", contig.name, contig.bases);
    const auto link = [&](const Contig& from, const Contig& to) {
        gfa.print("L\t{}\t+\t{}\t+\t0M\n", from.name, to.name);
    };
    for (std::size_t i = 0; i + 1 < contigs.size(); ++i) {
        if (contigs[i].genome == contigs[i + 1].genome && random.uniform() > kDeadEnds)
            link(contigs[i], contigs[i + 1]);
        if (random.uniform() < kRepeats) link(contigs[i], contigs[random.below(contigs.size())]);
    }
    gfa.close();
}

void write_starting_bins(const std::vector<Contig>& contigs, Random& random, const std::string& path) {
    constexpr std::size_t kShortestBinned = 2500;
    constexpr double kMistakes = 0.03;
    OutputFile table(path);
    for (const Contig& contig : contigs) {
        if (contig.bases.size() < kShortestBinned) continue;
        const Contig& like = random.uniform() < kMistakes ? contigs[random.below(contigs.size())] : contig;
        table.print("{}\tstart_{}\n", contig.name, like.genome - contigs[0].genome + 1);
    }
    table.close();
}

void write_sample(const std::vector<Contig>& contigs, double depth_scale, Random& random, const SamplePaths& paths) {
    SampleWriter writer(contigs, paths);
    for (std::size_t first = 0, end = 0; first < contigs.size(); first = end) {
        const Genome& genome = *contigs[first].genome;
        while (end < contigs.size() && contigs[end].genome == &genome) ++end;
        const double depth = depth_scale * genome.depth * std::exp(0.3 * random.normal());
        for (auto left = std::lround(depth * static_cast<double>(genome.bases.size()) / (2 * kReadLength)); left > 0;
             --left) {
            const std::size_t insert = std::lround(std::clamp(450 + 50 * random.normal(), 200.0, 700.0));
            writer.add_pair(std::span(contigs).subspan(first, end - first), random.below(genome.bases.size() - insert),
                            insert);
        }
    }
    writer.close();
}

}  // namespace magloom::simulate
