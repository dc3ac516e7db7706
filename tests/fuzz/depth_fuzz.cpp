#include <libdeflate.h>

#include <array>

#include "fuzz_file.hpp"
#include "sketch_file.hpp"
#include "tables.hpp"

namespace {

using namespace magloom;

struct SilentContext final : Context {
    unsigned threads() const override { return 1; }
    std::uint64_t memory_limit() const override { return UINT64_MAX; }
    std::uint64_t seed() const override { return 1; }
    std::string scratch_directory() const override { return {}; }
    void start_progress(std::string_view /*activity*/, std::uint64_t /*total*/) override {}
    void advance(std::uint64_t /*units*/) override {}
    void print(std::string_view /*text*/) override {}
    void report(ReportSection /*section*/) override {}
    std::span<const StepRecord> history() const override { return {}; }
    void log(LogLevel /*level*/, std::string_view /*message*/) override {}
};

void read_sketch(const std::string& path) {
    depth::SketchFileReader reader(path);
    depth::Sketch sketch;
    for (std::string block; reader.next(block);) depth::decode_block(block, path, sketch);
}

}  // namespace

// The bytes are tried as a depth table, as a sketch's blocks, and as the content of one block whose checksum is right.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string bytes(test::as_text(data, size));
    Items contigs;
    for (const char* name : {"a", "b"}) contigs.names.push_back(name);
    contigs.lengths = {1, 2};
    SilentContext context;
    test::parse_as_file(bytes, [&](const std::string& path) { depth::read_depth_tables(contigs, {path}, context); });

    test::parse_as_file(depth::sketch_file_header() + bytes, read_sketch);
    const std::array words = {static_cast<std::uint32_t>(size), libdeflate_crc32(0, data, size)};
    const std::string block_header(reinterpret_cast<const char*>(words.data()), sizeof words);
    test::parse_as_file(depth::sketch_file_header() + block_header + bytes, read_sketch);
    return 0;
}
