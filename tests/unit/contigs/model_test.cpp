#include <numeric>

#include "assign.hpp"
#include "background.hpp"
#include "centres.hpp"
#include "depth_views.hpp"
#include "magloom/artifacts/reads.hpp"
#include "magloom/kmer_tally.hpp"
#include "magloom/random.hpp"
#include "outlines.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "words.hpp"

using namespace magloom;
using namespace magloom::contigs;

namespace {

/// Points in the composition view, with a variance of 1000 / length + 0.01 around their group's centre.
struct Clouds {
    static constexpr std::size_t kWidth = 8;
    std::vector<std::uint32_t> lengths;
    Grouping groups;
    Features features;

    Clouds(std::size_t group_count, std::size_t size, double separation) {
        Random random(3);
        View view{Matrix(group_count * size, kWidth), {}, {kWidth, 1000}, 0.001F};
        Noise noise{{}, 1000, 0.01F, 0.001F};
        std::array<double, kWidth> centre{};
        for (std::size_t contig = 0; contig < view.means.rows; ++contig) {
            if (contig % size == 0) std::ranges::generate(centre, [&] { return separation * random.normal(); });
            lengths.push_back(1000U << random.below(7));
            groups.push_back(static_cast<std::int32_t>(contig / size));
            noise.counting.push_back(1 / static_cast<float>(lengths.back()));
            for (std::size_t i = 0; i < kWidth; ++i) {
                view.means(contig, i) =
                    static_cast<float>(centre[i] + std::sqrt(1000.0 / lengths.back() + 0.01) * random.normal());
            }
        }
        features.lengths = lengths;
        features.set(kComposition, view, noise);
        features.backgrounds[kComposition] = learn_background(features, kComposition);
    }
};

}  // namespace

TEST_CASE("root frequencies equal a plain count, on either strand and around an N") {
    Random random(1);
    std::string bases = test::random_dna(random, 300'000);
    bases[1234] = 'N';
    KmerTally tally(kWordLength);
    PackedBatch batch;
    batch.add(bases);
    batch.add(test::reverse_complement(bases.substr(1235)) + "N" + test::reverse_complement(bases.substr(0, 1234)));
    std::vector<float> forward(kWordCount);
    std::vector<float> reverse(kWordCount);
    const auto total = root_frequencies(tally.count(batch[0]), forward);
    root_frequencies(tally.count(batch[1]), reverse);
    CHECK(total == bases.size() - 4 - 5);
    CHECK(forward == reverse);

    double first_word = 0;
    for (const char* word : {"AAAAA", "TTTTT"}) {
        for (auto at = bases.find(word); at != std::string::npos; at = bases.find(word, at + 1)) ++first_word;
    }
    CHECK(forward[0] == Approx(std::sqrt(first_word / total)));
}

TEST_CASE("short contigs have the same mean root frequency as long ones") {
    Random random(2);
    KmerTally tally(kWordLength);
    PackedBatch batch;
    batch.add(test::random_dna(random, 30'000));
    std::vector<float> roots(kWordCount);
    double sum = 0;
    for (std::uint32_t begin = 0; begin < 30'000; begin += 300) {
        root_frequencies(tally.count(batch[0], begin, begin + 300), roots);
        sum += std::accumulate(roots.begin(), roots.end(), 0.0);
    }
    CHECK(sum / 100 == Approx(std::sqrt(kWordCount)).epsilon(0.03));
}

TEST_CASE("both parts of the variance are learned from the sample") {
    Clouds clouds(5, 300, 3);
    Noise& noise = clouds.features.noises[kComposition];
    noise.scale = 300;
    noise.floor = 0.1F;
    clouds.features.weigh(kComposition);
    calibrate(clouds.features, clouds.groups);
    CHECK(noise.scale == Approx(1000).epsilon(0.1));
    CHECK(noise.floor == Approx(0.01).epsilon(0.3));
}

TEST_CASE("leaving a contig out equals fitting the centre without it") {
    const Clouds clouds(2, 6, 3);
    const Views centres = fit_centres(clouds.features, std::vector<Members>{{0, 1, 2, 3, 4, 5}, {1, 2, 3, 4, 5}});
    CHECK(log_odds(clouds.features, kComposition, 0, centres, 0, true) ==
          Approx(log_odds(clouds.features, kComposition, 0, centres, 1)).margin(0.05));
}

TEST_CASE("the halves of one cloud are closer than two clouds, however many contigs there are") {
    const Clouds clouds(2, GENERATE(100, 2000), 1);
    const auto groups = clouds.features.anchors(clouds.groups);
    std::array<Members, 2> halves;
    const float middle = fit_centres(clouds.features, groups)[kComposition].means(0, 0);
    for (const auto contig : groups[0])
        halves[clouds.features.views[kComposition].means(contig, 0) > middle ? 1 : 0].push_back(contig);
    CHECK(Outlines(clouds.features, halves).gap(0, 1).composition == Approx(6).margin(3));
    CHECK(Outlines(clouds.features, groups).gap(0, 1).composition > 100);
}

TEST_CASE("true links are learned to be reliable, and random ones not") {
    const Clouds clouds(8, 50, 3);
    Random random(5);
    std::vector<Edge> edges;
    for (std::uint32_t contig = 0; contig < 400; contig += 2) {
        edges.push_back({contig, contig + 1, 8});
        const auto other = static_cast<std::uint32_t>(random.below(400));
        if (other / 2 != contig / 2) edges.push_back({contig, other, 1});
    }
    const Graph graph = Graph::from_edges(400, edges, Graph::Repeats::max);
    Links links = combine_links(clouds.features, std::vector{&graph});
    assign(clouds.features, links, {}, clouds.groups, 8, 1);
    std::array<double, 2> sums{};
    for (std::size_t entry = 0; entry < graph.weights.size(); ++entry)
        sums[graph.weights[entry] > 1 ? 1 : 0] += links.graph.weights[entry];
    CHECK(sums[1] / 400 > 0.9);
    CHECK(sums[0] / 400 < 0.2);
}

TEST_CASE("a trend of depth with GC is removed") {
    Clouds clouds(3, 200, 3);
    Random random(4);
    Matrix depth(600, 1);
    std::vector<float> gc;
    for (std::size_t contig = 0; contig < depth.rows; ++contig) {
        gc.push_back(static_cast<float>(0.3 + 0.1 * clouds.groups[contig] + 0.04 * random.normal()));
        depth(contig, 0) = static_cast<float>(30 * (1 + clouds.groups[contig]) * std::exp(3 * gc.back()));
    }
    set_depth_views(clouds.features, depth);
    remove_gc_bias(clouds.features, gc, clouds.groups);
    const auto [least, most] =
        std::ranges::minmax(std::span(clouds.features.views[kAbundance].means.values).first(200));
    CHECK(most - least < 0.08);  // It was about 0.7.
}

TEST_CASE("a sample tells if it is rich in one contig of many, but not for its stray reads") {
    const std::vector<std::uint32_t> lengths(500, 10'000);
    Matrix depth(lengths.size(), 3);
    CHECK(telling_samples(lengths, depth).empty());
    for (std::size_t contig = 0; contig < depth.rows; ++contig) {
        depth(contig, 0) = 20;
        depth(contig, 1) = 0.02F;
    }
    depth(7, 2) = 20;
    CHECK(telling_samples(lengths, depth) == Members{0, 2});
}
