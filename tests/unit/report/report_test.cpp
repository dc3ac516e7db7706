#include <algorithm>

#include "figures.hpp"
#include "findings.hpp"
#include "page.hpp"
#include "support/catch.hpp"

using namespace magloom;
using namespace magloom::report;

namespace {

/// Reads of 10 kb at a depth of 20, dealt in turn into the bins.
struct Example {
    Example(std::size_t reads, std::size_t bin_count, std::size_t samples = 1)
        : bins(reads), depth(reads, samples, 20) {
        items.lengths.assign(reads, 10'000);
        items.gc.assign(reads, 0.4123F);
        for (std::size_t read = 0; read < reads; ++read) bins.groups[read] = static_cast<int>(read % bin_count);
        for (std::size_t bin = 0; bin < bin_count; ++bin) bins.names.push_back("bin" + std::to_string(bin));
    }
    Run run() const { return {items, bins, {}, &depth, summarize_bins(items, bins, &depth), {}, history}; }

    std::string observations() const {
        std::string text;
        for (const Finding& finding : findings(run())) text += finding.observation;
        return text;
    }

    Items items;
    Labels bins;
    Matrix depth;
    std::vector<StepRecord> history;
};

}  // namespace

TEST_CASE("changes follow the bins' contents, not their numbers") {
    Items items;
    items.lengths = {100, 50, 7, 30, 4, 2, 1};
    Labels previous(7), bins(7);
    previous.groups = {0, 0, 0, 1, 1, -1, -1};
    bins.groups = {1, 1, 0, 0, -1, 1, -1};
    const Changes changed = changes(items, previous, bins);
    CHECK(changed.kept.sequences == 3);
    CHECK(changed.kept.bases == 180);
    CHECK(changed.moved.bases == 7);
    CHECK(changed.removed.bases == 4);
    CHECK(changed.added.bases == 2);
    CHECK(changed.gained == std::vector<std::uint64_t>{7, 2});
}

TEST_CASE("each sign of trouble is found, and a sound run has none") {
    Example example(4000, 2);
    CHECK(example.observations().empty());
    SECTION("many unbinned") {
        std::fill_n(example.bins.groups.begin(), 2000, Labels::kNone);
        CHECK(example.observations() == "Only 50% of the bases are in a bin.");
        CHECK(unbinned_by_reason(example.run()).at("fits no bin").sequences == 2000);
    }
    SECTION("doubt") {
        example.bins.confidence.assign(4000, 0.6F);
        CHECK(example.observations() == "100% of the binned bases have a confidence below 0.7.");
    }
    SECTION("a shallow, large bin") {
        for (std::size_t read = 1; read < 4000; read += 2) example.depth(read, 0) = 1;
        CHECK(example.observations() ==
              "Larger than a bacterial genome: 1 bin (bin1).Too shallow to assemble well: 1 bin (bin1).");
    }
}

TEST_CASE("a small bin gets enough dots to be seen") {
    Example example(100'000, 1);
    std::fill_n(example.bins.groups.begin(), 100, 1);
    const Figure figure = gc_figure(example.run());
    CHECK(figure.dots.size() == Approx(kMostDots).epsilon(0.05));
    CHECK(std::ranges::count_if(figure.dots, [](const Figure::Dot& dot) { return dot.item < 100; }) == 100);
}

TEST_CASE("the page stays below 5 MB with very many bins, samples and table rows") {
    Example example(20'000, 5'000, 40);
    const std::vector<std::string> row(8, std::string(300, '<'));
    example.history.emplace_back().sections.push_back({"Table", "", row, std::vector(3'000, row)});
    CHECK(render_page(example.run(), "1").size() < 5'000'000);
}
