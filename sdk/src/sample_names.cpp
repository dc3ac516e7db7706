#include "magloom/sample_names.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <map>

#include "magloom/error.hpp"

namespace magloom {

void require_distinct_files(const std::vector<std::string>& paths) {
    std::map<std::filesystem::path, const std::string*> seen;
    for (const std::string& path : paths) {
        std::error_code unresolved;
        const std::filesystem::path target = std::filesystem::canonical(path, unresolved);
        const auto [earlier, is_new] = seen.emplace(unresolved ? std::filesystem::path(path) : target, &path);
        if (is_new) continue;
        if (*earlier->second == path) throw InputError("{}: is given twice", path);
        throw InputError("{}: is given twice, also as {}", path, *earlier->second);
    }
}

std::vector<std::string> distinct_file_names(const std::vector<std::string>& paths) {
    std::vector<std::string> names;
    std::vector<std::filesystem::path> folders;
    for (const std::string& path : paths) {
        const std::filesystem::path whole = std::filesystem::absolute(path).lexically_normal();
        names.push_back(whole.filename());
        folders.push_back(whole.parent_path());
    }
    for (bool changed = true; changed;) {
        changed = false;
        std::map<std::string, int> uses;
        for (const std::string& name : names) ++uses[name];
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (uses[names[i]] == 1 || !folders[i].has_filename()) continue;
            names[i] = folders[i].filename().string() + "_" + names[i];
            folders[i] = folders[i].parent_path();
            changed = true;
        }
    }
    return names;
}

std::string_view without_format_suffixes(std::string_view file_name) {
    constexpr auto kSuffixes =
        std::to_array<std::string_view>({".gz", ".bgz", ".fastq", ".fq", ".fasta", ".fa", ".fna", ".bam", ".cram",
                                         ".sam", ".sorted", ".sort", ".tsv", ".csv", ".txt", kSketchSuffix});
    for (const std::string_view suffix : kSuffixes) {
        if (file_name.size() <= suffix.size()) continue;
        const std::size_t stem = file_name.size() - suffix.size();
        if (std::ranges::equal(file_name.substr(stem), suffix, {}, [](unsigned char at) { return std::tolower(at); })) {
            return without_format_suffixes(file_name.substr(0, stem));
        }
    }
    return file_name;
}

bool are_mates(std::string_view first, std::string_view second) {
    if (first.size() != second.size() || first.size() < 3) return first == second;
    const std::string_view stem = first.substr(0, first.size() - 1);
    if (!second.starts_with(stem)) return false;
    if (first.back() == second.back()) return true;
    // One dot alone, as in "SRR5.1" and "SRR5.2", numbers the fragments.
    const bool numbered = stem.back() == '/' || (stem.back() == '.' && std::ranges::count(stem, '.') > 1);
    return numbered && first.back() == '1' && second.back() == '2';
}

}  // namespace magloom
