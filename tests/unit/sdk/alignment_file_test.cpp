#include "magloom/io/alignment_file.hpp"

#include <htslib/sam.h>

#include <algorithm>
#include <atomic>
#include <numeric>

#include "magloom/error.hpp"
#include "magloom/parallel.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"
#include "support/spelled_records.hpp"

using namespace magloom;

namespace {

/// Records of 100 bases with this CIGAR and these raw tags, each at the position of its number.
std::string write_bam(const test::TempDir& folder, std::uint32_t count, const std::vector<std::uint32_t>& cigar,
                      std::string_view tags = {}) {
    std::string path = folder.path() + "/reads.bam";
    const std::shared_ptr<htsFile> file(hts_open(path.c_str(), "wb1"), hts_close);
    const std::shared_ptr<sam_hdr_t> header(sam_hdr_init(), sam_hdr_destroy);
    const std::shared_ptr<bam1_t> record(bam_init1(), bam_destroy1);
    sam_hdr_add_lines(header.get(), "@SQ\tSN:contig\tLN:100000\n", 0);
    int status = sam_hdr_write(file.get(), header.get());
    const std::string bases(100, 'A');
    for (std::uint32_t i = 0; i < count && status >= 0; ++i) {
        bam_set1(record.get(), 1, "r", 0, 0, i, 60, cigar.size(), cigar.data(), -1, -1, 0, bases.size(), bases.data(),
                 nullptr, tags.size());
        std::ranges::copy(tags, record->data + record->l_data);
        record->l_data += static_cast<int>(tags.size());
        status = sam_write1(file.get(), header.get(), record.get());
    }
    REQUIRE(status >= 0);
    return path;
}

}  // namespace

TEST_CASE("a BAM file of many blocks is visited whole, and in order if that is asked for") {
    constexpr std::uint32_t kRecords = 60'000;
    const test::TempDir folder;
    const std::string path = write_bam(folder, kRecords, {bam_cigar_gen(100, BAM_CMATCH)});
    std::vector<std::int64_t> expected(kRecords);
    std::ranges::iota(expected, 0);
    std::vector<std::int64_t> in_order;
    std::atomic<std::int64_t> sum = 0;
    with_threads(4, [&] {
        AlignmentFile(InputFile(path), 1).for_each([&](const Alignment& read) { in_order.push_back(read.position); });
        AlignmentFile(InputFile(path), 1).for_each_in_parallel([&](const Alignment& read) { sum += read.position; });
    });
    CHECK(in_order == expected);
    CHECK(sum == std::reduce(expected.begin(), expected.end()));
}

TEST_CASE("the primary reads of a BAM file come as sequenced, however they straddle runs and rounds") {
    const test::TempDir folder;
    const std::string path = folder.path() + "/reads.bam";
    std::string expected;
    {
        const std::shared_ptr<htsFile> file(hts_open(path.c_str(), "wb0"), hts_close);
        const std::shared_ptr<sam_hdr_t> header(sam_hdr_init(), sam_hdr_destroy);
        const std::shared_ptr<bam1_t> record(bam_init1(), bam_destroy1);
        REQUIRE(sam_hdr_write(file.get(), header.get()) == 0);
        Random random(1);
        for (std::size_t i = 0; i < 200; ++i) {
            const std::string name = std::to_string(i);
            const std::string bases = test::random_dna(random, i % 90 == 7 ? 2'500'000 : random.below(20'000) + 1);
            const bool is_reversed = random.below(2) == 0, is_secondary = i % 5 == 2 && i != 97;
            const std::string stored = is_reversed ? test::reverse_complement(bases) : bases;
            std::string qualities(bases.size(), 20);
            (is_reversed ? qualities.back() : qualities.front()) = 40;
            const int flags = BAM_FUNMAP | is_reversed * BAM_FREVERSE | is_secondary * BAM_FSECONDARY;
            bam_set1(record.get(), name.size(), name.data(), flags, -1, -1, 0, 0, nullptr, -1, -1, 0, stored.size(),
                     stored.data(), qualities.data(), 0);
            REQUIRE(sam_write1(file.get(), header.get(), record.get()) >= 0);
            if (!is_secondary)
                expected += fmt::format("@{}\n{}\n+\nI{}\n", name, bases, std::string(bases.size() - 1, '5'));
        }
    }
    for (const unsigned threads : {1, 2, 5}) {
        with_threads(threads, [&] {
            SequenceReader reader(path);
            CHECK((test::spell_records(reader) == expected));
        });
    }
}

TEST_CASE("a CIGAR in the CG tag is used, unless the tag claims more than it holds") {
    using namespace std::literals;
    const test::TempDir folder;
    const auto first_operation = [&](std::string_view tag) {
        const std::vector<std::uint32_t> stand_in = {bam_cigar_gen(100, BAM_CSOFT_CLIP),
                                                     bam_cigar_gen(100, BAM_CREF_SKIP)};
        std::uint32_t found = 0;
        AlignmentFile(InputFile(write_bam(folder, 1, stand_in, tag)), 1).for_each([&](const Alignment& read) {
            found = read.cigar(0);
        });
        return found;
    };
    CHECK(first_operation("CGBI\1\0\0\0\x40\6\0\0"sv) == bam_cigar_gen(100, BAM_CMATCH));
    CHECK_THROWS_WITH(first_operation("CGBI\1\0\0\x40\x40\6\0\0"sv), mentions("CG tag of read r is damaged"));
}
