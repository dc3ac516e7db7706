#include "diagnose.hpp"

#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;

TEST_CASE("amplicons are told from other reads of one length, wherever the batches end") {
    const bool is_amplicon = GENERATE(false, true);
    const std::size_t reads_in_batch = GENERATE(1, 7, 300);
    Random random(1);
    const std::string gene = test::random_dna(random, 1500);
    Items items;
    Reads reads;
    PackedBatch batch;
    for (std::size_t i = 1; i <= 300; ++i) {
        items.names.push_back(std::to_string(i));
        items.lengths.push_back(1500);
        batch.add(is_amplicon ? gene : test::random_dna(random, 1500));
        if (i % reads_in_batch != 0 && i < 300) continue;
        reads.append(batch);
        batch.clear();
    }
    CHECK(sequences::diagnose_long_reads(items, reads).contains("amplicons") == is_amplicon);
}
