#include "run/digest.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <array>
#include <fstream>

namespace magloom::host {

Digest::Digest() : state_(XXH3_createState(), XXH3_freeState) { XXH3_128bits_reset(state_.get()); }

Digest& Digest::add(std::string_view bytes) {
    XXH3_128bits_update(state_.get(), bytes.data(), bytes.size());
    return *this;
}

std::string Digest::hex() const {
    const XXH128_hash_t hash = XXH3_128bits_digest(state_.get());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string digest_of_file(const std::filesystem::path& file) {
    Digest digest;
    std::ifstream stream(file, std::ios::binary);
    std::array<char, 1 << 16> buffer;
    while (stream.read(buffer.data(), buffer.size()).gcount() > 0) {
        digest.add({buffer.data(), static_cast<std::size_t>(stream.gcount())});
    }
    return digest.hex();
}

}  // namespace magloom::host
