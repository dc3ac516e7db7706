#include "sample_reader.hpp"

#include "magloom/parallel.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/silent_context.hpp"

using namespace magloom;
using namespace magloom::depth;

TEST_CASE("pairs fill parcels alike from one file or two, even if all have one name") {
    const bool anonymous = GENERATE(false, true), interleaved = GENERATE(false, true);
    Random random(1);
    std::array<std::string, 2> texts;
    for (std::size_t read = 0; read < 16'000; ++read) {
        texts[interleaved ? 0 : read % 2] +=
            fmt::format(">r{}\n{}\n", anonymous ? 0 : read / 2, test::random_dna(random, 150));
    }
    const test::TempDir folder;
    Sample sample{"gut", {{folder.write("1.fa", texts[0])}}};
    if (!interleaved) sample.runs[0].mate_file = folder.write("2.fa", texts[1]);

    test::SilentContext context(folder.path());
    SampleReader reader(sample, context);
    std::vector<std::size_t> pairs;
    for (Parcel parcel; reader.next(parcel);) {
        const auto& reads = parcel.open().reads;
        for (std::size_t i = 0; i < reads.size(); ++i)
            REQUIRE(reads[i].mate == (i % 2 == 0 ? Mate::first : Mate::second));
        pairs.push_back(reads.size() / 2);
    }
    // Saved sketches hold these parcels, and match their reads only as long as they stay the same.
    CHECK(pairs == std::vector<std::size_t>{1662, 1662, 1662, 1662, 1352});
}

TEST_CASE("of two damaged mate files, the one that fails at the earlier pair is named") {
    // The file of short reads is read far ahead of the other, if pairs are counted.
    const std::size_t short_file = GENERATE(0, 1);
    Random random(2);
    const test::TempDir folder;
    std::array<std::string, 2> paths;
    for (const std::size_t file : {0, 1}) {
        const auto [length, nameless] = file == short_file ? std::pair(100, 15'000) : std::pair(1000, 5000);
        std::string text;
        for (int read = 0; read <= nameless; ++read) {
            text += fmt::format(">{}\n{}\n", read == nameless ? "" : fmt::format("r{}", read),
                                test::random_dna(random, length));
        }
        paths[file] = folder.write(fmt::format("{}.fa", file), text);
    }
    const Sample sample{"gut", {{paths[0], paths[1]}}};
    test::SilentContext context(folder.path());
    with_threads(GENERATE(1, 4), [&] {
        SampleReader reader(sample, context);
        const auto read_all = [&] {
            for (Parcel parcel; reader.next(parcel);) parcel.open();
        };
        CHECK_THROWS_WITH(read_all(), paths[1 - short_file] + ", record 5001: has no name");
    });
}
