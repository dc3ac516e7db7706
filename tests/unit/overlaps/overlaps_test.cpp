#include <algorithm>
#include <numeric>
#include <set>
#include <thread>

#include "magloom/artifacts/graph.hpp"
#include "magloom/artifacts/items.hpp"
#include "magloom/artifacts/matrix.hpp"
#include "magloom/kmers.hpp"
#include "magloom/testing.hpp"
#include "matches.hpp"
#include "plan.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;
using namespace magloom::overlaps;

namespace {

std::string collapse(std::string bases) {
    bases.erase(std::unique(bases.begin(), bases.end()), bases.end());
    return bases;
}

std::vector<Seed> seeds_of(const std::string& bases, const SketchPlan& plan) {
    PackedBatch batch;
    batch.add(bases);
    Sketcher sketcher;
    sketcher.load(batch[0]);
    return sketcher.seeds(plan);
}

/// Equal parts of substitutions, insertions and deletions.
std::string mutate(const std::string& bases, double rate, Random& random) {
    std::string changed;
    for (const char base : bases) {
        const double draw = random.uniform() / rate;
        if (draw > 2.0 / 3) changed += base;
        if (draw > 1.0 / 3 && draw < 1) changed += "ACGT"[random.below(4)];
    }
    return changed;
}

constexpr int kReadLength = 5000;

/// Reads whose true places are known.
struct Sample {
    std::vector<std::string> reads;
    std::vector<int> genomes;
    std::vector<int> starts;

    void add(std::string read, int genome, int start) {
        reads.push_back(std::move(read));
        genomes.push_back(genome);
        starts.push_back(start);
    }
    void sequence(const std::string& bases, int genome, int depth, double error_rate, Random& random) {
        for (std::size_t i = 0; i < bases.size() * depth / kReadLength; ++i) {
            const auto start = static_cast<int>(random.below(bases.size() - kReadLength));
            const std::string read = mutate(bases.substr(start, kReadLength), error_rate, random);
            add(i % 2 == 0 ? read : test::reverse_complement(read), genome, start);
        }
    }
    bool overlap(const Edge& edge) const { return std::abs(starts[edge.from] - starts[edge.to]) < kReadLength; }

    void find(StageHarness& stage, unsigned threads = 2) const {
        Items items;
        for (const auto& read : reads) items.lengths.push_back(read.size());
        stage.input("items", items).input("reads", Reads::from_strings(reads)).run(threads);
    }
};

}  // namespace

TEST_CASE("runs of any length collapse to one base, wherever the read ends") {
    test::for_each_vector_target([] {
        Random random(3);
        Sketcher sketcher;
        for (const unsigned longest_run : {1, 2, 5, 70, 3000}) {
            std::string runs;
            while (runs.size() < 4200) runs.append(1 + random.below(longest_run), "ACGT"[random.below(4)]);
            for (std::size_t length = 0; length < 4200; length += length % 2048 < 70 ? 1 : 43) {
                PackedBatch batch;
                batch.add(runs.substr(0, length));
                batch.add(test::random_dna(random, 100));
                sketcher.load(batch[0]);
                std::string collapsed;
                for (std::uint32_t i = 0; i < sketcher.collapsed().length; ++i)
                    collapsed += "ACGT"[sketcher.collapsed().base(i)];
                REQUIRE(collapsed == collapse(runs.substr(0, length)));
            }
        }
    });
}

TEST_CASE("a read is collapsed, and its seeds are its k-mers on either strand") {
    test::for_each_vector_target([] {
        Random random(1);
        for (const std::size_t length : {0, 1, 20, 31, 32, 33, 64, 700, 3000}) {
            const std::string bases = test::random_dna(random, length);
            const std::string expected = collapse(bases);
            const SketchPlan plan{.k = 21, .density = 0.2};
            const auto forward = seeds_of(bases, plan);
            const auto backward = seeds_of(test::reverse_complement(bases), plan);
            REQUIRE(forward.size() == backward.size());
            if (length > 1000) CHECK(forward.size() == Approx(0.2 * expected.size()).epsilon(0.15));
            for (std::size_t i = 0; i < forward.size(); ++i) {
                const Seed& mirrored = backward[forward.size() - 1 - i];
                CHECK(mirrored.hash == forward[i].hash);
                CHECK(mirrored.reverse != forward[i].reverse);
                CHECK(mirrored.position + plan.k + forward[i].position == expected.size());
                // The same letters are chosen wherever they stand.
                CHECK(seeds_of(expected.substr(forward[i].position, plan.k), plan).at(0).hash == forward[i].hash);
            }
        }
    });
}

TEST_CASE("every vector target chooses the same seeds") {
    Random random(2);
    const std::string bases = test::random_dna(random, 20'000);
    const auto positions = [&] {
        std::vector<std::uint32_t> found;
        for (const Seed& seed : seeds_of(bases, {.k = 21, .density = 0.1})) found.push_back(seed.position);
        return found;
    };
    const auto of_the_best_target = positions();
    test::for_each_vector_target([&] { CHECK(positions() == of_the_best_target); });
}

TEST_CASE("short tandem repeats give no seeds") {
    const std::string unit = GENERATE("A", "AC", "AAGT", "ACGT", "ACGTC", "ACGCTG");
    std::string bases;
    while (bases.size() < 500) bases += unit;
    CHECK(seeds_of(bases, {.k = 21, .density = 1}).empty());
}

TEST_CASE("the error rate is that of the noisiest part of the input") {
    Random random(2);
    const std::string genome = test::random_dna(random, 100'000);
    Sample sample;
    sample.sequence(genome, 0, 8, 0.002, random);
    const double accurate = estimate_error_rate(Reads::from_strings(sample.reads));
    sample.sequence(genome, 0, 8, 0.08, random);
    const double mixed = estimate_error_rate(Reads::from_strings(sample.reads));
    CHECK(accurate < 0.004);
    CHECK(mixed == Approx(0.06).margin(0.025));
    CHECK(plan_sketch(mixed, 1e6).density > 4 * plan_sketch(accurate, 1e6).density);
    CHECK(plan_sketch(mixed, 1e6).k < plan_sketch(mixed, 1e11).k);
}

TEST_CASE("overlaps are true, and depth is right, at any error rate and depth") {
    const double error_rate = GENERATE(0.002, 0.04, 0.12);
    Random random(3);
    Sample sample;
    sample.sequence(test::random_dna(random, 200'000), 0, 4, error_rate, random);
    sample.sequence(test::random_dna(random, 60'000), 1, 30, error_rate, random);
    StageHarness stage(test::plugin_file("overlaps"), "find");
    sample.find(stage);

    const Graph& graph = stage.output<Graph>("overlaps");
    CHECK(std::ranges::all_of(graph.edges(), [&](const Edge& edge) {
        return sample.genomes[edge.from] == sample.genomes[edge.to] && sample.overlap(edge);
    }));
    std::vector<float> depths[2];
    std::size_t lone = 0;
    for (std::size_t read = 0; read < graph.size(); ++read) {
        depths[sample.genomes[read]].push_back(stage.output<Matrix>("depth")(read, 0));
        lone += graph.degree(read) == 0 ? 1 : 0;
    }
    CHECK(lone <= 3);
    CHECK(std::reduce(depths[0].begin(), depths[0].end()) / depths[0].size() == Approx(4).epsilon(0.2));
    CHECK(std::reduce(depths[1].begin(), depths[1].end()) / depths[1].size() == Approx(30).epsilon(0.2));

    StageHarness serial(test::plugin_file("overlaps"), "find");
    sample.find(serial, 1);
    CHECK(serial.output<Graph>("overlaps").weights == graph.weights);
}

TEST_CASE("relatives are homologs, not overlaps") {
    Random random(4);
    const std::string genome = test::random_dna(random, 150'000);
    Sample sample;
    sample.sequence(genome, 0, 6, 0.01, random);
    sample.sequence(mutate(genome, 0.08, random), 1, 6, 0.01, random);
    StageHarness stage(test::plugin_file("overlaps"), "find");
    sample.find(stage);

    const auto share_across = [&](const char* port) {
        const auto edges = stage.output<Graph>(port).edges();
        REQUIRE(edges.size() > 50);
        double weights[2] = {};
        for (const Edge& edge : edges)
            weights[sample.genomes[edge.from] != sample.genomes[edge.to] ? 1 : 0] += edge.weight;
        return weights[1] / (weights[0] + weights[1]);
    };
    CHECK(share_across("overlaps") < 0.03);
    CHECK(share_across("homologs") > 0.97);
}

TEST_CASE("a chimera keeps the overlaps of its longer part, and an adapter joins nothing") {
    Random random(5);
    const std::string first = test::random_dna(random, 60'000);
    const std::string second = test::random_dna(random, 60'000);
    Sample sample;
    sample.sequence(first, 0, 15, 0.01, random);
    sample.sequence(second, 1, 15, 0.01, random);
    const std::string adapter = test::random_dna(random, 90);
    for (std::string& read : sample.reads) read.insert(0, adapter);
    sample.add(first.substr(20'000, 9000) + second.substr(30'000, 6000), 0, 20'000);
    StageHarness stage(test::plugin_file("overlaps"), "find");
    sample.find(stage);

    const Graph& graph = stage.output<Graph>("overlaps");
    CHECK(graph.degree(graph.size() - 1) > 3);
    CHECK(std::ranges::all_of(graph.edges(),
                              [&](const Edge& edge) { return sample.genomes[edge.from] == sample.genomes[edge.to]; }));
}

TEST_CASE("no more threads hold a bucket than the memory has room for") {
    constexpr std::size_t kBuckets = 50;
    constexpr std::size_t kLargest = 10'000;
    WordSpool spool(kBuckets, {});
    for (std::size_t record = 0; record < kLargest; ++record) spool.add(7, record);
    for (const std::size_t room : {0, 1, 3}) {
        std::vector<std::vector<unsigned>> visitors(kBuckets);
        with_threads(8, [&] {
            for_each_bucket(spool, 2, 4 * room * 2 * kLargest * sizeof(std::uint64_t), [&](std::size_t bucket) {
                visitors[bucket].push_back(worker_index());
                std::this_thread::sleep_for(std::chrono::milliseconds(1));  // So that idle threads could join in.
            });
        });
        std::set<unsigned> threads;
        for (const auto& visits : visitors) {
            REQUIRE(visits.size() == 1);
            threads.insert(visits[0]);
        }
        CHECK(threads.size() <= std::max<std::size_t>(room, 1));
    }
}
