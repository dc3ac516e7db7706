#include <htslib/hts_log.h>
#include <libdeflate.h>

#include "alignment_pass.hpp"
#include "depth_fixtures.hpp"
#include "magloom/io/sequence_reader.hpp"
#include "magloom/parallel.hpp"

namespace {

using namespace magloom;
using namespace std::literals;

std::string little_endian(std::size_t value, std::size_t bytes) {
    return {reinterpret_cast<const char*>(&value), bytes};
}

/// Holds the bytes as they are, under a checksum that is right.
std::string bgzf_block(std::string_view bytes) {
    const std::string stored = "\1" + little_endian(bytes.size(), 2) + little_endian(~bytes.size(), 2).append(bytes);
    return "\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0"s + little_endian(stored.size() + 25, 2) + stored +
           little_endian(libdeflate_crc32(0, bytes.data(), bytes.size()), 4) + little_endian(bytes.size(), 4);
}

const std::string kHeader = "BAM\1\0\0\0\0\2\0\0\0\2\0\0\0a\0\xe8\3\0\0\2\0\0\0b\0\xe8\3\0\0"s;
const std::string kEndMarker = "\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0\x1b\0\3\0\0\0\0\0\0\0\0\0"s;

void measure(const std::string& path) {
    static const test::TwoContigs contigs;
    test::SilentContext context(test::fuzz_folder());
    depth::measure_alignments(contigs.items, {}, {path}, {{test::fuzz_folder()}}, context);
}

void read_sequences(const std::string& path) {
    SequenceReader reader(path);
    static RecordBatch batch;
    while (reader.next(batch)) continue;
}

}  // namespace

// The bytes after the first are a BAM's records, or its blocks if the first is 0. Otherwise that sets the size of the
// blocks that they are wrapped in, so that records straddle them. The header is htslib's to parse.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size == 0) return 0;
    hts_set_log_level(HTS_LOG_OFF);
    const std::string rest(test::as_text(data + 1, size - 1));
    std::string file = data[0] == 0 ? bgzf_block(kHeader) + rest : "";
    if (const std::size_t block_size = std::size_t{data[0]} * 16; block_size > 0) {
        const std::string whole = kHeader + rest;
        for (std::size_t at = 0; at < whole.size(); at += block_size) file += bgzf_block(whole.substr(at, block_size));
    }
    with_threads(1, [&] {
        for (const auto parse : {measure, read_sequences}) test::parse_as_file(file + kEndMarker, parse);
    });
    return 0;
}
