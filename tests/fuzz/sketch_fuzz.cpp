#include <libdeflate.h>

#include <array>

#include "depth_fixtures.hpp"
#include "magloom/parallel.hpp"
#include "read_pass.hpp"

// The bytes are tried as a sketch's blocks, and as the content of one block whose checksum is right. What they decode
// to is placed on contigs, since no read may give the seeds that a file can.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace magloom;
    const std::string bytes(test::as_text(data, size));
    const auto decode = [](const std::string& path) {
        depth::SketchFileReader reader(path);
        depth::Sketch sketch;
        for (std::string block; reader.next(block);) depth::decode_block(block, path, sketch);
    };
    test::parse_as_file(depth::sketch_file_header() + bytes, decode);

    const auto place = [&](const std::string& path) {
        static const test::TwoContigs contigs;
        test::SilentContext context(test::fuzz_folder());
        decode(path);
        depth::measure_reads(contigs.items, contigs.bases, {{"sample", {{path}}}}, {{test::fuzz_folder()}}, context);
    };
    const std::array words = {static_cast<std::uint32_t>(size), libdeflate_crc32(0, data, size)};
    const std::string block_header(reinterpret_cast<const char*>(words.data()), sizeof words);
    const std::string end_marker(sizeof words, '\0');
    with_threads(1, [&] {
        test::parse_as_file(depth::sketch_file_header() + block_header + bytes + end_marker, place, "input.sketch");
    });
    return 0;
}
