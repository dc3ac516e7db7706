#include "block_writer.hpp"

#include <algorithm>

#include "magloom/io/input_file.hpp"
#include "support/catch.hpp"
#include "support/fixtures.hpp"

using namespace magloom;
using results::BlockWriter;

TEST_CASE("blocks reach their files in order, whenever they are released") {
    const test::TempDir folder;
    const std::vector<std::string> paths{folder.path() + "/a", folder.path() + "/b", folder.path() + "/c"};
    std::vector<std::string> expected(paths.size());
    with_threads(4, [&, gzip = GENERATE(false, true)] {
        BlockWriter writer(paths, gzip);
        Random random(1);
        std::vector<BlockWriter::Block*> holds;
        for (int count = 0; count < 60; ++count) {
            const std::size_t file = count % 2 == 0 ? 0 : random.below(paths.size());
            const std::string text = test::random_dna(random, count == 7 ? 600'000 : random.below(3000));
            BlockWriter::Block& block = writer.start_block(file, text.size());
            std::ranges::copy(text, block.take(text.size()));
            CHECK(block.is_full() == (count == 7));
            expected[file] += text;
            block.hold();
            for (int hold = 0; hold < 2; ++hold) {
                holds.push_back(&block);
                std::swap(holds.back(), holds[random.below(holds.size())]);
            }
        }
        parallel_for(holds.size(), [&](std::size_t i) { writer.release(*holds[i]); });
    });
    for (std::size_t file = 0; file < paths.size(); ++file) {
        std::string text(expected[file].size() + 1, 0);
        text.resize(InputFile(paths[file]).read(text.data(), text.size()));
        CHECK((text == expected[file]));
    }
}
