#include "magloom/io/alignment_file.hpp"

#include <htslib/sam.h>

#include <atomic>
#include <numeric>

#include "magloom/parallel.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;

TEST_CASE("a BAM file of many blocks is visited whole, and in order if that is asked for") {
    constexpr std::uint32_t kRecords = 60'000;
    const test::TempDir folder;
    const std::string path = folder.path() + "/many.bam";
    {
        const std::shared_ptr<htsFile> file(hts_open(path.c_str(), "wb1"), hts_close);
        const std::shared_ptr<sam_hdr_t> header(sam_hdr_init(), sam_hdr_destroy);
        const std::shared_ptr<bam1_t> record(bam_init1(), bam_destroy1);
        sam_hdr_add_lines(header.get(), "@SQ\tSN:contig\tLN:100000\n", 0);
        int status = sam_hdr_write(file.get(), header.get());
        const std::uint32_t cigar = 100 << BAM_CIGAR_SHIFT | BAM_CMATCH;
        const std::string bases(100, 'A');
        for (std::uint32_t i = 0; i < kRecords && status >= 0; ++i) {
            bam_set1(record.get(), 1, "r", 0, 0, i, 60, 1, &cigar, -1, -1, 0, bases.size(), bases.data(), nullptr, 0);
            status = sam_write1(file.get(), header.get(), record.get());
        }
        REQUIRE(status >= 0);
    }
    std::vector<std::int64_t> expected(kRecords);
    std::iota(expected.begin(), expected.end(), 0);
    std::vector<std::int64_t> in_order;
    std::atomic<std::int64_t> sum = 0;
    with_threads(4, [&] {
        AlignmentFile(InputFile(path), 1).for_each([&](const Alignment& read) { in_order.push_back(read.position); });
        AlignmentFile(InputFile(path), 1).for_each_in_parallel([&](const Alignment& read) { sum += read.position; });
    });
    CHECK(in_order == expected);
    CHECK(sum == std::reduce(expected.begin(), expected.end()));
}
