#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "magloom/archive.hpp"

/// An archive in a file that ends in a checksum of its content and of a key. A file takes one writer at a time, so each
/// large array is cut into stripes, which go side by side to further such files: `path`.0, `path`.1 and so on.
namespace magloom::host {

using Transfer = std::function<void(Archive&)>;

/// Throws InputError if a file cannot be written.
void write_sealed(const std::filesystem::path& path, const std::string& key, const Transfer& transfer);

/// False if a file is missing, damaged, or sealed with another key. `transfer` sees no byte of such a file.
bool read_sealed(const std::filesystem::path& path, const std::string& key, const Transfer& transfer);

}  // namespace magloom::host
