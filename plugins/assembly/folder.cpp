#include "folder.hpp"

#include <algorithm>
#include <filesystem>
#include <vector>

#include "magloom/error.hpp"

namespace magloom::assembly {
namespace {

namespace fs = std::filesystem;

/// The first of these files that the folder has, plain or gzipped. A leading * stands for the run's prefix.
std::optional<std::string> first_present(const std::vector<fs::path>& files,
                                         std::initializer_list<std::string_view> patterns) {
    for (const std::string_view pattern : patterns) {
        std::vector<std::string> matches;
        for (const fs::path& file : files) {
            const std::string name = file.extension() == ".gz" ? file.stem() : file.filename();
            const bool same = pattern.starts_with('*') ? name.ends_with(pattern.substr(1)) : name == pattern;
            if (same && !name.starts_with('.')) matches.push_back(file);
        }
        if (matches.empty()) continue;
        if (matches.size() > 1 && matches.back() != matches.front() + ".gz") {
            throw InputError("both {} and {} could be meant; name the files with --contigs and --graph",
                             matches.front(), matches.back());
        }
        return matches.front();
    }
    return std::nullopt;
}

}  // namespace

AssemblyFiles find_assembly_files(const std::string& folder, AssemblyFiles given) {
    std::error_code error;
    std::vector<fs::path> files(fs::directory_iterator(folder, error), {});
    if (error) throw InputError("{}: cannot be read as an assembler's output folder: {}", folder, error.message());
    std::ranges::sort(files);

    if (!given.contigs) {
        given.contigs = first_present(files, {"contigs.fasta", "final.contigs.fa", "assembly.fasta", "contigs.fa",
                                              "assembly_primary.fa", "*.contigs.fa", "*.contigs.fasta"});
    }
    if (!given.contigs) {
        throw InputError("{}: holds no contigs.fasta, final.contigs.fa or assembly.fasta; name the file with --contigs",
                         folder);
    }
    if (!given.graph) {
        given.graph =
            first_present(files, {"assembly_graph_with_scaffolds.gfa", "assembly_graph.gfa", "assembly_graph.fastg",
                                  "final_contig_graph.gfa", "*contigs.gfa", "*contigs.fastg"});
    }
    if (given.graph && !given.paths) {
        const bool scaffolds = fs::path(*given.contigs).filename().string().starts_with("scaffolds");
        given.paths = first_present(files, {scaffolds ? "scaffolds.paths" : "contigs.paths", "assembly_info.txt"});
    }
    return given;
}

}  // namespace magloom::assembly
