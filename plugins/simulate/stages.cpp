#include "assembly.hpp"
#include "long_reads.hpp"
#include "magloom/plugin.hpp"

namespace magloom::simulate {
namespace {

struct Community final : Stage {
    Param<unsigned> genomes{this, "genomes", "Genomes to invent.", {.value = 4, .min = 1, .max = 1000}};
    Param<unsigned> length{this, "genome_length", "Bases in each.", {.value = 250'000, .min = 1000, .max = 2e7}};
    Param<double> least_depth{
        this, "least_depth", "Long-read depth of the rarest genome.", {.value = 8, .min = 0.01, .max = 1e4}};
    Param<double> most_depth{
        this, "most_depth", "Long-read depth of the commonest genome.", {.value = 26, .min = 0.01, .max = 1e4}};
    Param<double> read_length{
        this, "read_length", "Mean length of a long read.", {.value = 4000, .min = 50, .max = 1e6}};
    Param<double> error_rate{
        this, "error_rate", "Errors per base of a long read.", {.value = 0.02, .min = 0, .max = 0.3}};
    Param<unsigned> samples{this, "samples", "Samples of paired short reads.", {.value = 2, .max = 100}};
    ResultFile reads{this, "reads.fastq", "Long reads."};
    ResultFile reads_truth{this, "reads.truth.tsv", "Their genomes."};
    ResultFile contigs_file{this, "contigs.fasta", "An assembly."};
    ResultFile contigs_truth{this, "contigs.truth.tsv", "The contigs' genomes."};
    ResultFile graph{this, "graph.gfa", "The assembly graph."};
    ResultFile bins{this, "bins.tsv", "Starting bins, of long contigs only and with a few mistakes."};
    ResultFile alignments{this, "s*.sam", "Each sample's pairs, aligned to the contigs."};
    ResultFile mates{this, "s*.fastq", "Each sample's pairs, in two files."};

    void run(Context& context) override {
        constexpr double kShortReadShare = 0.4;
        Random random(context.seed());
        const auto community = invent_genomes(*genomes, *length, *least_depth, *most_depth, random);
        const auto contigs = cut_into_contigs(community, random);
        write_contigs(contigs, contigs_file.path(), contigs_truth.path());
        write_graph(contigs, random, graph.path());
        write_starting_bins(contigs, random, bins.path());
        write_long_reads(community, *read_length, *error_rate, random, reads.path(), reads_truth.path());
        for (unsigned sample = 1; sample <= *samples; ++sample) {
            const std::string number = std::to_string(sample);
            write_sample(contigs, kShortReadShare, random,
                         {alignments.path(number), mates.path(number + "_1"), mates.path(number + "_2")});
        }
    }
};

}  // namespace
}  // namespace magloom::simulate

MAGLOOM_PLUGIN("simulate", MAGLOOM_VERSION, plugin) {
    plugin.stage<magloom::simulate::Community>("community",
                                               "Invents a small community, with reads, an assembly and the truth.");
}
