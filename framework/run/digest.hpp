#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct XXH3_state_s;

namespace magloom::host {

/// A 128-bit checksum of a stream of bytes.
class Digest {
public:
    Digest();
    Digest& add(std::string_view bytes);
    std::string hex() const;

private:
    std::shared_ptr<XXH3_state_s> state_;
};

std::string digest_of_file(const std::filesystem::path& file);

}  // namespace magloom::host
