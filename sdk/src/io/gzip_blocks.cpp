#include "gzip_blocks.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <new>
#include <string>
#include <vector>

namespace magloom {
namespace {

constexpr unsigned kBitsAtOnce = 48;
constexpr std::size_t kTrialBytes = 4096;

/// At least 57 bits.
std::uint64_t bits_at(std::string_view data, std::uint64_t bit) {
    std::uint64_t word = 0;
    std::memcpy(&word, data.data() + bit / 8, sizeof word);
    return word >> bit % 8;
}

/// A block's header holds 4 to 19 lengths of three bits each, which must make a complete prefix code
/// (RFC 1951, 3.2.7). Random bits seldom do.
bool has_complete_code(std::string_view data, std::uint64_t start) {
    constexpr unsigned kWhole = 1 << 7;
    static constexpr auto kSharesOfFour = [] {
        std::array<std::uint16_t, 1 << 12> shares{};
        for (unsigned four = 1; four < shares.size(); ++four) {
            shares[four] = shares[four / 8] + (four % 8 == 0 ? 0 : kWhole >> four % 8);
        }
        return shares;
    }();
    const unsigned count = 4 + bits_at(data, start + 13) % 16;
    const std::uint64_t lengths = bits_at(data, start + 17) & ((std::uint64_t{1} << 3 * count) - 1);
    unsigned sum = 0;
    for (unsigned shift = 0; shift < 60; shift += 12) sum += kSharesOfFour[(lengths >> shift) % kSharesOfFour.size()];
    return sum == kWhole;
}

/// zlib judges, because it is stricter about headers than ISA-L, and quicker to refuse one.
class Trial {
public:
    Trial() {
        if (inflateInit2(&stream_, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
    }
    Trial(const Trial&) = delete;
    ~Trial() { inflateEnd(&stream_); }

    bool gives_text(std::string_view data, std::uint64_t start) {
        static const std::vector<Bytef> kBlanks(GzipInflater::kWindowBytes, ' ');
        inflateReset(&stream_);
        inflateSetDictionary(&stream_, kBlanks.data(), kBlanks.size());
        inflatePrime(&stream_, static_cast<int>(8 - start % 8), static_cast<int>(bits_at(data, start) % 256));
        data.remove_prefix(start / 8 + 1);
        stream_.next_in = reinterpret_cast<const Bytef*>(data.data());
        stream_.avail_in = data.size();
        std::array<Bytef, kTrialBytes> text{};
        stream_.next_out = text.data();
        stream_.avail_out = text.size();
        return inflate(&stream_, Z_NO_FLUSH) == Z_OK &&
               std::ranges::all_of(text, [](Bytef letter) { return letter >= '\t' && letter <= '~'; });
    }

private:
    z_stream stream_{};
};

std::optional<std::uint64_t> first_block(std::string_view data) {
    constexpr std::size_t kLookAhead = 24;
    Trial trial;
    for (std::uint64_t first = 0; first / 8 + kLookAhead <= data.size(); first += kBitsAtOnce) {
        // Such a block starts with the bits 0, 0 and 1.
        const std::uint64_t bits = bits_at(data, first);
        std::uint64_t starts = ~bits & ~bits >> 1 & bits >> 2 & ((std::uint64_t{1} << kBitsAtOnce) - 1);
        for (; starts != 0; starts &= starts - 1) {
            const std::uint64_t start = first + std::countr_zero(starts);
            if (has_complete_code(data, start) && trial.gives_text(data, start)) return start;
        }
    }
    return {};
}

}  // namespace

std::optional<std::uint64_t> guess_gzip_block(const ReadAt& read_at, std::uint64_t offset) {
    constexpr std::size_t kStep = std::size_t{1} << 17;
    std::string data(kStep + 2 * kTrialBytes, 0);
    for (std::uint64_t at = offset; at < offset + kGuessReach; at += kStep) {
        if (const auto bit = first_block({data.data(), read_at(at, data.data(), data.size())})) return 8 * at + *bit;
    }
    return {};
}

}  // namespace magloom
