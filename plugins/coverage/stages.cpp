#include "histogram.hpp"
#include "magloom/plugin.hpp"

namespace magloom::coverage {
namespace {

struct Histogram final : Stage {
    Input<Reads> reads{this, "reads", "The reads."};
    Input<KmerCounts> counts{this, "counts", "The k-mer counts of the whole data set."};
    Param<unsigned> bars{this, "bars", "Bars of a histogram.", {.value = 32, .min = 2, .max = 256}};
    Param<unsigned> width{
        this, "width", "Counts that a bar spans; auto narrows the paper's 10 to fit shallow data.", {.min = 1}};
    Param<unsigned> stride{
        this, "stride", "Look up every how many k-mers; the paper has 1.", {.value = 8, .min = 1, .max = 1000}};
    Output<Matrix> histograms{this, "histograms", "The share of each read's k-mers in each bar."};
    Output<Matrix> depth{this, "depth", "A rough estimate of each read's depth."};

    void run(Context& context) override {
        const HistogramOptions options{*bars, width.get() ? *width : fitting_width(*reads, *counts, *bars), *stride};
        context.info("{} bars of width {}", options.bars, options.width);
        Coverage coverage = coverage_histograms(*reads, *counts, options, &context);
        histograms.set(std::move(coverage.histograms));
        depth.set(std::move(coverage.depths));
    }
};

}  // namespace
}  // namespace magloom::coverage

MAGLOOM_PLUGIN("coverage", MAGLOOM_VERSION, plugin) {
    plugin.stage<magloom::coverage::Histogram>("histogram", "Gives each read's histogram of k-mer counts.");
}
