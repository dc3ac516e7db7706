#include <htslib/bgzf.h>

#include "gzip_members.hpp"
#include "magloom/error.hpp"
#include "magloom/parallel.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/spelled_records.hpp"

using namespace magloom;

namespace {

constexpr std::size_t kMarkerBytes = 28;

/// As htslib writes it. Level 0 is quick, and has blocks all the same.
std::string bgzipped(std::string_view text, const char* mode = "w0") {
    const test::TempDir folder;
    const std::string path = folder.path() + "/text";
    BGZF* const file = bgzf_open(path.c_str(), mode);
    REQUIRE(bgzf_write(file, text.data(), text.size()) == std::ssize(text));
    REQUIRE(bgzf_close(file) == 0);
    return test::read_file(path);
}

std::string records_in(std::string_view file, unsigned threads = 2) {
    const test::TempDir folder;
    std::string text;
    with_threads(threads, [&] {
        SequenceReader reader(folder.write("reads", file));
        text = test::spell_records(reader);
    });
    return text;
}

}  // namespace

TEST_CASE("bgzip of several rounds gives its records, or the place of its damage, on any threads") {
    Random random(1);
    const std::string bases = test::random_dna(random, 200'000);
    std::string text;
    while (text.size() < 30'000'000) {
        text += fmt::format(">{}\n{}\n", text.size(), bases.substr(random.below(bases.size())));
    }
    const std::string file = bgzipped(text);
    for (const unsigned threads : {1, 2, 4}) CHECK((records_in(file, threads) == text));

    // The batch that ends at 20 MiB meets the damage, and the last record before that batch is unfinished.
    std::string damaged = file;
    damaged[20'500'000] ^= 1;
    const auto record = std::ranges::count(text.substr(0, 19 << 20), '>');
    for (const unsigned threads : {1, 2, 4}) {
        CHECK_THROWS_WITH(records_in(damaged, threads), mentions(fmt::format("at or after record {})", record)));
    }
}

TEST_CASE("bgzip may be joined to more bgzip, to plain gzip and to padding") {
    const std::string first = bgzipped(">a\nAC\n", "w1"), second = ">b\nGT\n";
    CHECK(records_in(first + bgzipped(second)) == ">a\nAC\n>b\nGT\n");
    CHECK(records_in(first + test::member(second) + first) == ">a\nAC\n>b\nGT\n>a\nAC\n");
    CHECK(records_in(first + std::string(512, 0)) == ">a\nAC\n");
    CHECK_THROWS_AS(records_in(first + "other data"), InputError);
}

TEST_CASE("bgzip that is cut short is refused, even if zeros fill it up") {
    const std::string file = bgzipped(">a\nACGT\n", "w1");
    const std::string unmarked = file.substr(0, file.size() - kMarkerBytes);
    CHECK_THROWS_WITH(records_in(unmarked), mentions("the file has no end marker"));
    CHECK_THROWS_WITH(records_in(unmarked + std::string(kMarkerBytes, 0)), mentions("damaged or cut short"));
    CHECK_THROWS_WITH(records_in(unmarked + test::member(">b\nAC\n")), mentions("damaged or cut short"));
    for (std::size_t size = 2; size < file.size(); ++size) {
        CAPTURE(size);
        CHECK_THROWS_AS(records_in(file.substr(0, size)), InputError);
    }
}
