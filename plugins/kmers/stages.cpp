#include "count.hpp"
#include "magloom/io/output_file.hpp"
#include "magloom/plugin.hpp"

namespace magloom::kmers {
namespace {

struct Count final : Stage {
    Input<Reads> reads{this, "reads", "The sequences."};
    Param<unsigned> k{this, "k", "Length of the k-mers.", {.value = 15, .choices = {"7", "9", "11", "13", "15"}}};
    Output<KmerCounts> counts{this, "counts", "How often each canonical k-mer occurs, up to 65,535."};

    void run(Context& context) override { counts.set(count_kmers(*reads, *k, context.memory_limit(), &context)); }
};

struct Write final : Stage {
    Input<KmerCounts> counts{this, "counts", "The counts."};
    Param<bool> list{this, "list", "Also list every k-mer, which can take gigabytes.", {.value = false}};
    ResultFile spectrum_file{this, "spectrum.tsv", "Each count, and the number of k-mers that have it."};
    ResultFile list_file{this, "kmers.tsv", "Each k-mer, as the alphabetically first of its strands, and its count."};

    void run(Context& /*context*/) override {
        const std::vector<std::uint64_t> spectrum = spectrum_of(*counts);
        OutputFile file(spectrum_file.path());
        for (std::size_t count = 1; count < spectrum.size(); ++count) {
            if (spectrum[count] > 0) file.print("{}\t{}\n", count, spectrum[count]);
        }
        file.close();
        if (*list) write_list();
    }

    void write_list() const {
        const unsigned k = counts->k();
        OutputFile file(list_file.path());
        counts->for_each([&](std::uint32_t slot, std::uint16_t count) {
            file.print("{}\t{}\n", spell_canonical(kmer_of_slot(slot, k), k), count);
        });
        file.close();
    }
};

}  // namespace
}  // namespace magloom::kmers

MAGLOOM_PLUGIN("kmers", MAGLOOM_VERSION, plugin) {
    plugin.stage<magloom::kmers::Count>("count", "Counts the canonical k-mers of all sequences.");
    plugin.stage<magloom::kmers::Write>("write", "Writes the k-mer spectrum.");
}
