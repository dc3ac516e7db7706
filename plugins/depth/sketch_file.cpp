#include "sketch_file.hpp"

#include <libdeflate.h>

#include <cstring>

#include "magloom/error.hpp"
#include "magloom/io/sequence_reader.hpp"

namespace magloom::depth {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "magloom sketch\n";
constexpr std::size_t kWord = sizeof(std::uint32_t);
constexpr std::size_t kBlockHeader = 2 * kWord;
constexpr std::size_t kLongestVarint = 5;

char* put_word(char* out, std::uint32_t value) {
    std::memcpy(out, &value, kWord);
    return out + kWord;
}

std::uint32_t word_at(const char* bytes) {
    std::uint32_t value = 0;
    std::memcpy(&value, bytes, kWord);
    return value;
}

char* put_varint(char* out, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) *out++ = static_cast<char>(value | 0x80);
    *out++ = static_cast<char>(value);
    return out;
}

std::uint32_t checksum(std::string_view bytes) { return libdeflate_crc32(0, bytes.data(), bytes.size()); }

[[noreturn]] void refuse(const std::string& path) {
    throw InputError("{}: the sketch is damaged or cut short; make it again with `magloom run sketch`", path);
}

/// Takes numbers off the front of a block.
struct Decoder {
    std::string_view rest;
    const std::string& path;

    std::uint32_t word() {
        if (rest.size() < kWord) refuse(path);
        const std::uint32_t value = word_at(rest.data());
        rest.remove_prefix(kWord);
        return value;
    }
    std::uint64_t varint() {
        std::uint64_t value = 0;
        for (std::size_t i = 0; i < std::min(rest.size(), kLongestVarint); ++i) {
            value |= (static_cast<std::uint64_t>(rest[i]) & 0x7f) << (7 * i);
            if ((rest[i] & 0x80) != 0) continue;
            rest.remove_prefix(i + 1);
            return value;
        }
        refuse(path);
    }
};

}  // namespace

std::string sketch_file_header() {
    std::string header = std::string(kMagic) + std::string(kWord, '\0');
    put_word(&header[kMagic.size()], kSketchVersion);
    return header;
}

void encode_block(const Sketch& sketch, std::string& block) {
    block.resize(kBlockHeader + sketch.reads.size() * 2 * kLongestVarint +
                 sketch.seeds.size() * (kWord + kLongestVarint));
    char* out = block.data() + kBlockHeader;
    for (const Sketch::Read& read : sketch.reads) {
        out = put_varint(out, std::uint64_t{read.length} * 4 + static_cast<unsigned>(read.mate));
        out = put_varint(out, read.seed_count);
        std::uint32_t last = 0;
        for (const Seed& seed : sketch.seeds_of(read)) {
            out = put_varint(put_word(out, seed.key), seed.position - last);
            last = seed.position;
        }
    }
    block.resize(out - block.data());
    const std::string_view reads = std::string_view(block).substr(kBlockHeader);
    put_word(put_word(block.data(), reads.size()), checksum(reads));
}

SketchFileReader::SketchFileReader(const std::string& path) : file_(path) {
    std::string header(kMagic.size() + kWord, '\0');
    const std::size_t size = file_.read(header.data(), header.size());
    if (!header.starts_with(kMagic)) throw InputError("{}: is not a sketch made by `magloom run sketch`", path);
    if (size < header.size()) refuse(path);
    if (const std::uint32_t version = word_at(&header[kMagic.size()]); version != kSketchVersion) {
        throw InputError("{}: is a sketch of version {}, and this magloom reads version {}; sketch the reads again",
                         path, version, kSketchVersion);
    }
}

bool SketchFileReader::next(std::string& block) {
    block.resize(kBlockHeader);
    if (file_.read(block.data(), kBlockHeader) != kBlockHeader) refuse(file_.path());
    const std::size_t size = word_at(block.data());
    if (size == 0) {
        // Anything after the marker, such as a second sketch, would be lost.
        if (file_.read(block.data(), 1) != 0) refuse(file_.path());
        return false;
    }
    if (size > kMaxSequenceLength) refuse(file_.path());
    // In pieces, so that a damaged size costs no more memory than the file has bytes.
    constexpr std::size_t kPiece = std::size_t{1} << 18;
    for (std::size_t done = 0; done < size; done += kPiece) {
        const std::size_t wanted = std::min(kPiece, size - done);
        block.resize(kBlockHeader + done + wanted);
        if (file_.read(&block[kBlockHeader + done], wanted) != wanted) refuse(file_.path());
    }
    return true;
}

void decode_block(std::string_view block, const std::string& path, Sketch& sketch) {
    sketch.clear();
    Decoder decoder{block.substr(kBlockHeader), path};
    if (checksum(decoder.rest) != word_at(&block[kWord])) refuse(path);
    bool awaits_mate = false;
    while (!decoder.rest.empty()) {
        const std::uint64_t length_and_mate = decoder.varint();
        const auto mate = static_cast<Mate>(length_and_mate % 4);
        const auto length = static_cast<std::uint32_t>(length_and_mate / 4);
        const auto seed_count = static_cast<std::uint32_t>(decoder.varint());
        if (awaits_mate != (mate == Mate::second)) refuse(path);
        awaits_mate = mate == Mate::first;
        sketch.reads.push_back({length, static_cast<std::uint32_t>(sketch.seeds.size()), seed_count, mate});
        for (std::uint64_t i = 0, position = 0; i < seed_count; ++i) {
            const std::uint32_t key = decoder.word();
            position += decoder.varint();
            if (position + kSeedLength > length) refuse(path);
            sketch.seeds.push_back({key, static_cast<std::uint32_t>(position)});
        }
    }
    if (awaits_mate) refuse(path);
}

}  // namespace magloom::depth
