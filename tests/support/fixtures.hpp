#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "magloom/random.hpp"

namespace magloom::test {

/// A folder that is removed with the object.
class TempDir {
public:
    TempDir();
    TempDir(const TempDir&) = delete;
    TempDir& operator=(const TempDir&) = delete;
    ~TempDir();

    const std::string& path() const { return path_; }
    /// Writes a file, and the folders above it. Returns its path.
    std::string write(const std::string& name, std::string_view content) const;

private:
    std::string path_;
};

std::string read_file(const std::string& path);
std::string random_dna(Random& random, std::size_t length);
std::string reverse_complement(std::string bases);

/// The path of a shipped plugin in the build tree.
std::string plugin_file(const std::string& name);

/// Runs `check` once for each vector instruction set that was compiled and that this processor has.
void for_each_vector_target(const std::function<void()>& check);

}  // namespace magloom::test
