#include "support/fixtures.hpp"

#include <hwy/targets.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "magloom/io/output_file.hpp"

namespace magloom::test {

TempDir::TempDir() : path_(std::filesystem::temp_directory_path() / "magloom-test-XXXXXX") {
    if (!mkdtemp(path_.data())) throw std::runtime_error("cannot make " + path_);
}

TempDir::~TempDir() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string TempDir::write(const std::string& name, std::string_view content) const {
    const auto file = std::filesystem::path(path_) / name;
    std::filesystem::create_directories(file.parent_path());
    write_file(file, content);
    return file;
}

std::string read_file(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + path);
    std::ostringstream content;
    content << file.rdbuf();
    return content.str();
}

std::string random_dna(Random& random, std::size_t length) {
    std::string bases(length, ' ');
    for (char& base : bases) base = "ACGT"[random.below(4)];
    return bases;
}

std::string reverse_complement(std::string bases) {
    std::ranges::reverse(bases);
    for (char& base : bases) base = "TGCAN"[std::min<std::size_t>(4, std::string_view("ACGT").find(base))];
    return bases;
}

std::string plugin_file(const std::string& name) { return MAGLOOM_PLUGIN_DIR "/" + name + ".so"; }

void for_each_vector_target(const std::function<void()>& check) {
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        check();
    }
    hwy::SetSupportedTargetsForTest(0);
}

}  // namespace magloom::test
