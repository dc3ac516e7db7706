#include "genomes.hpp"

#include <set>

#include "magloom/parallel.hpp"
#include "magloom/random.hpp"
#include "metric.hpp"
#include "split.hpp"
#include "support/catch.hpp"

using namespace magloom;
using namespace magloom::genomes;

namespace {

constexpr std::size_t kColumns = 32;
constexpr std::uint32_t kPieceLength = 20'000;
constexpr std::uint32_t kPieces = 80;

/// Genomes of kPieces pieces each, with two samples.
struct Community {
    Random random{1};
    std::vector<std::uint32_t> lengths;
    Matrix composition{0, kColumns};
    Matrix depth{0, 2};
    std::vector<Edge> links;

    /// Genomes of one signature have the same composition.
    void add_piece(std::uint64_t signature, float first_depth, float second_depth) {
        Random shape(signature);
        for (std::size_t column = 0; column < kColumns; ++column) {
            const double root = 0.17 + 0.01 * shape.normal() + 0.005 * random.normal();
            composition.values.push_back(static_cast<float>(root * root));
        }
        for (const float mean : {first_depth, second_depth})
            depth.values.push_back(mean * static_cast<float>(std::exp(0.1 * random.normal())));
        lengths.push_back(kPieceLength);
        composition.rows = depth.rows = lengths.size();
    }
    /// Its pieces are linked in runs of ten.
    void add_genome(std::uint64_t signature, float first_depth, float second_depth) {
        for (std::uint32_t i = 0; i < kPieces; ++i) {
            const auto piece = static_cast<std::uint32_t>(lengths.size());
            if (i % 10 != 0) links.push_back({piece - 1, piece, 7});
            add_piece(signature, first_depth, second_depth);
        }
    }
    Graph graph() const { return Graph::from_edges(lengths.size(), links); }
    Labels find() const { return find_genomes({lengths, composition, depth, graph()}, 200'000); }
};

void check_one_bin_each(const Labels& bins, std::size_t genome_count) {
    std::set<std::int32_t> seen;
    for (std::size_t genome = 0; genome < genome_count; ++genome) {
        const auto own = std::span(bins.groups).subspan(genome * kPieces, kPieces);
        CHECK(std::ranges::count(own, own[0]) == kPieces);
        seen.insert(own[0]);
    }
    CHECK(seen.size() == genome_count);
    CHECK_FALSE(seen.contains(Labels::kNone));
    CHECK(bins.group_count() == genome_count);
}

}  // namespace

TEST_CASE("genomes are told apart by composition, by total depth, or by their shares of the samples") {
    Community community;
    community.add_genome(1, 10, 10);
    check_one_bin_each(community.find(), 1);
    community.add_genome(2, 10, 10);
    community.add_genome(1, 80, 80);
    community.add_genome(1, 19, 1);
    community.links.push_back({5, kPieces + 5, 7});  // A chimera's.
    const Labels bins = community.find();
    check_one_bin_each(bins, 4);
    with_threads(1, [&] { CHECK(community.find().confidence == bins.confidence); });
}

TEST_CASE("an island follows its links, and a piece like no other stays out") {
    Community community;
    community.add_genome(1, 10, 10);
    community.add_genome(2, 30, 30);
    community.add_piece(3, 10, 10);
    community.add_piece(4, 10, 10);
    community.links.push_back({9, 2 * kPieces, 7});
    community.links.push_back({10, 2 * kPieces, 7});
    const Labels bins = community.find();
    check_one_bin_each(bins, 2);
    CHECK(bins.groups[2 * kPieces] == bins.groups[0]);
    CHECK(bins.groups[2 * kPieces + 1] == Labels::kNone);
}

TEST_CASE("homology alone keeps twins apart") {
    Community community;
    community.add_genome(1, 10, 10);
    community.add_genome(1, 10, 10);
    for (std::uint32_t piece = 0; piece < kPieces; ++piece) {
        community.links.push_back({piece, kPieces + piece, -3});
        if (piece % 10 == 9 && piece + 1 < kPieces) {
            for (const std::uint32_t start : {0U, kPieces})
                community.links.push_back({start + piece, start + piece + 1, 7});
        }
    }
    check_one_bin_each(community.find(), 2);
}

TEST_CASE("a bin of two genomes is split, and a bin of one is not") {
    Community community;
    for (const std::uint64_t signature : {1, 2, 3}) community.add_genome(signature, 10, 10);
    Metric metric(community.lengths, community.composition, community.depth);
    Labels bins(3 * kPieces);
    for (std::uint32_t piece = 0; piece < bins.size(); ++piece)
        bins.groups[piece] = static_cast<std::int32_t>(piece / 2);
    metric.learn(bins);
    for (std::uint32_t piece = 0; piece < bins.size(); ++piece) bins.groups[piece] = piece < 2 * kPieces ? 0 : 1;
    split_mixtures(metric.items(), community.graph(), bins);
    check_one_bin_each(bins, 3);
}

TEST_CASE("too little sequence gives no bin") {
    Community community;
    CHECK(community.find().size() == 0);
    community.add_piece(1, 1, 1);
    CHECK(community.find().groups == std::vector<std::int32_t>{Labels::kNone});
}

TEST_CASE("slivers do not set the metric, however many they are") {
    Community community;
    community.add_genome(1, 10, 10);
    community.add_genome(2, 10, 10);
    for (int i = 0; i < 1000; ++i) {
        community.add_piece(1, 10, 10);
        community.lengths.back() = 20;
    }
    check_one_bin_each(community.find(), 2);
}
