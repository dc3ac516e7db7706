#include "run/sealed_file.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <optional>

#include "magloom/error.hpp"
#include "magloom/io/input_file.hpp"
#include "magloom/io/output_file.hpp"
#include "magloom/parallel.hpp"
#include "run/digest.hpp"

namespace magloom::host {
namespace {

constexpr std::size_t kSealLength = 32;
constexpr std::size_t kStripes = 8;
constexpr std::size_t kLeastStripedBytes = std::size_t{4} << 20;

std::string stripe_of(const std::string& whole, std::size_t stripe) { return fmt::format("{}.{}", whole, stripe); }

class SealedOutput {
public:
    SealedOutput(const std::string& path, const std::string& key) : file_(path) { digest_.add(key); }

    void bytes(const char* data, std::size_t size) {
        file_.write({data, size});
        digest_.add({data, size});
    }
    void seal() {
        file_.write(digest_.hex());
        file_.close();
    }

private:
    OutputFile file_;
    Digest digest_;
};

struct BrokenSeal : std::exception {};

class SealedInput {
public:
    /// The whole file is checked first, so that no damaged size is ever acted on.
    SealedInput(const std::string& path, const std::string& key) : file_(path, std::ios::binary) {
        Digest digest;
        digest.add(key);
        std::array<char, 1 << 16> buffer;
        for (std::uint64_t left = std::max(stored_size(path), kSealLength) - kSealLength; left > 0;) {
            const std::size_t count = std::min<std::uint64_t>(left, buffer.size());
            bytes(buffer.data(), count);
            digest.add({buffer.data(), count});
            left -= count;
        }
        bytes(buffer.data(), kSealLength);
        if (digest.hex() != std::string_view(buffer.data(), kSealLength)) throw BrokenSeal();
        file_.seekg(0);
    }

    void bytes(char* data, std::size_t size) {
        if (!file_.read(data, static_cast<std::streamsize>(size))) throw BrokenSeal();
    }

private:
    std::ifstream file_;
};

template <class File>
struct StripedArchive final : Archive {
    StripedArchive(const std::string& file_path, const std::string& file_key)
        : path(file_path), key(file_key), rest(path, key) {}

    void bytes(void* data, std::size_t size) override {
        if (size < kLeastStripedBytes) return rest.bytes(static_cast<char*>(data), size);
        parallel_for(kStripes, [&](std::size_t i) {
            if (!stripes[i]) stripes[i].emplace(stripe_of(path, i), stripe_of(key, i));
            const std::size_t begin = size * i / kStripes;
            stripes[i]->bytes(static_cast<char*>(data) + begin, size * (i + 1) / kStripes - begin);
        });
    }

    std::string path;
    std::string key;
    File rest;
    std::array<std::optional<File>, kStripes> stripes;
};

}  // namespace

void write_sealed(const std::filesystem::path& path, const std::string& key, const Transfer& transfer) {
    StripedArchive<SealedOutput> archive(path, key);
    transfer(archive);
    for (std::size_t i = 0; i < kStripes; ++i) {
        if (archive.stripes[i]) {
            archive.stripes[i]->seal();
        } else {
            std::error_code ignored;
            std::filesystem::remove(stripe_of(path, i), ignored);
        }
    }
    archive.rest.seal();
}

bool read_sealed(const std::filesystem::path& path, const std::string& key, const Transfer& transfer) try {
    StripedArchive<SealedInput> archive(path, key);
    transfer(archive);
    return true;
} catch (const BrokenSeal&) {
    return false;
}

}  // namespace magloom::host
