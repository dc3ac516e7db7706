#include "profile.hpp"

#include <map>

#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;

TEST_CASE("a profile holds the shares of the canonical substrings") {
    const auto [k, columns] = GENERATE(table<unsigned, std::size_t>({{1, 2}, {3, 32}, {4, 136}, {5, 512}}));
    Random random(k);
    const std::vector sequences{test::random_dna(random, 5003), test::random_dna(random, 40),
                                test::random_dna(random, 4500) + "NNAN" + test::random_dna(random, 777),
                                std::string("NNN")};
    const Matrix profiles = composition::composition_profiles(Reads::from_strings(sequences), k);
    REQUIRE(profiles.columns == columns);
    CHECK_FALSE(profiles.has_row(3));
    for (std::size_t row = 0; row < 3; ++row) {
        std::map<std::string, double> counts;
        double total = 0;
        for (std::size_t at = 0; at + k <= sequences[row].size(); ++at) {
            const std::string kmer = sequences[row].substr(at, k);
            if (!kmer.contains('N')) ++counts[std::min(kmer, test::reverse_complement(kmer))], ++total;
        }
        for (std::size_t i = 0; i < columns; ++i)
            CHECK(profiles(row, i) == Approx(counts[profiles.column_names[i]] / total));
    }
}

TEST_CASE("a group's profile is over all of its sequences") {
    magloom::Labels groups;
    groups.groups = {1, -1, 1};
    const auto reads = magloom::Reads::from_strings({"AAT", "CCCCCC", "G"});
    const auto profiles = magloom::composition::pooled_profiles(reads, groups, 1);
    REQUIRE(profiles.rows == 2);
    CHECK_FALSE(profiles.has_row(0));
    CHECK(profiles(1, 0) == 0.75F);
    CHECK(profiles(1, 1) == 0.25F);
}

TEST_CASE("only the chosen sequences are profiled") {
    Labels among;
    among.groups = {Labels::kNone, 0};
    const Matrix profiles = composition::composition_profiles(Reads::from_strings({"CC", "AATG"}), 1, &among);
    CHECK_FALSE(profiles.has_row(0));
    CHECK(profiles(1, 0) == 0.75F);
}
