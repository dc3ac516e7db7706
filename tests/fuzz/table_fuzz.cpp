#include "depth_fixtures.hpp"
#include "read_matrix.hpp"
#include "tables.hpp"

// The bytes are tried as a matrix and as a depth table.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace magloom;
    test::parse_as_file(test::as_text(data, size), table::read_matrix);
    test::parse_as_file(test::as_text(data, size), [](const std::string& path) {
        static const test::TwoContigs contigs;
        test::SilentContext context(test::fuzz_folder());
        depth::read_depth_tables(contigs.items, {path}, context);
    });
    return 0;
}
