#include "placement.hpp"

#include <algorithm>
#include <utility>

#include "magloom/io/line_reader.hpp"
#include "magloom/large_array.hpp"
#include "magloom/name_joiner.hpp"
#include "magloom/parallel.hpp"
#include "path_file.hpp"
#include "sequence_match.hpp"

namespace magloom::assembly {
namespace {

using ContigPaths = std::vector<std::vector<Strand>>;

constexpr std::size_t kChunk = 1 << 13;

/// Polishing changes a length a little. A name that is reused for another sequence usually changes it a lot.
bool similar_length(std::uint64_t stated, std::uint64_t actual) {
    return stated == 0 || 10 * std::min(stated, actual) >= 9 * std::max(stated, actual);
}

/// Returns false, and places nothing, if no name is a contig's: they may have been renamed.
bool place_by_paths_file(const std::string& path, GraphFile& file, const Items& contigs, ContigPaths& paths) {
    NameJoiner joiner(contigs, path);
    bool any_found = false;
    std::optional<std::uint32_t> contig;
    for (NamedPath& named : read_paths(path, file)) {
        contig = joiner.find_after(contig, named.name);
        const bool polished = contig && named.length && similar_length(*named.length, contigs.lengths[*contig]);
        joiner.join_found(named.name, contig, polished ? std::nullopt : named.length);
        if (!contig) continue;
        if (!paths[*contig].empty()) throw InputError("{}: '{}' has two paths", path, excerpt(named.name));
        any_found = true;
        paths[*contig] = std::move(named.steps);
        file.graph.coverage[*contig] = named.coverage;
        file.graph.circular[*contig] = named.circular ? 1 : 0;
    }
    if (any_found) joiner.require_most();
    return any_found;
}

/// Only whole names count: SPAdes' paths are scaffolds, whose numbers are not those of the contigs.
void place_by_own_paths(const GraphFile& file, const Items& contigs, ContigPaths& paths) {
    if (file.paths.empty()) return;
    const NameIndex index(contigs.names);
    for (const NamedPath& named : file.paths) {
        const std::string_view name = named.name;
        auto contig = index.find(name);
        // SPAdes 3 writes a scaffold as its gap-free pieces, NAME_1, NAME_2 and so on.
        if (!contig && name.contains("_cov_")) contig = index.find(name.substr(0, name.rfind('_')));
        if (contig) paths[*contig].insert(paths[*contig].end(), named.steps.begin(), named.steps.end());
    }
}

/// Names are trusted only if nearly all lengths agree, since Canu's unitigs and old Flye's edges have contigs' names.
void place_by_segment_names(const GraphFile& file, const Items& contigs, ContigPaths& paths) {
    const auto found = NameJoiner(contigs, file.path).find_all(file.graph.segment_names);
    std::vector<std::optional<std::uint32_t>> segments(contigs.size());
    std::size_t agreeing = 0;
    std::size_t disagreeing = 0;
    for (std::uint32_t segment = 0; segment < file.graph.segment_count(); ++segment) {
        const std::string_view name = file.graph.segment_names[segment];
        const auto contig = found[segment];
        if (!contig || !paths[*contig].empty()) continue;
        // The edge NODE_5 of a FASTG file is not the contig NODE_5_length_....
        if (name.starts_with("NODE_") && name != contigs.names[*contig]) continue;
        if (similar_length(file.graph.segment_lengths[segment], contigs.lengths[*contig])) {
            segments[*contig] = segment;
            ++agreeing;
        } else {
            ++disagreeing;
        }
    }
    if (agreeing < 9 * disagreeing) return;
    parallel_chunks(contigs.size(), kChunk, [&](std::size_t begin, std::size_t end) {
        for (std::size_t contig = begin; contig < end; ++contig) {
            if (const auto segment = segments[contig]) paths[contig] = {Strand::of(*segment, false)};
        }
    });
}

void require_most_placed(const GraphFile& file, const std::optional<std::string>& paths_file, const Items& contigs,
                         const ContigPaths& paths) {
    const std::size_t placed = paths.size() - std::ranges::count_if(paths, &std::vector<Strand>::empty);
    if (2 * placed >= std::min(contigs.size(), file.graph.segment_count())) return;
    const std::size_t stray = std::ranges::find_if(paths, &std::vector<Strand>::empty) - paths.begin();
    const std::vector<NamedPath> named = paths_file ? read_paths(*paths_file, file) : file.paths;
    throw InputError(
        "{} and the contigs do not belong together: only {} of {} contigs are in it, by name or by sequence. The "
        "contigs have names such as '{}' ({} bases); the graph has segments such as '{}' ({} bases){}.{}",
        file.path, placed, contigs.size(), excerpt(contigs.names[stray]), contigs.lengths[stray],
        excerpt(file.graph.segment_names[0]), file.graph.segment_lengths[0],
        named.empty() ? "" : fmt::format(" and paths such as '{}'", excerpt(named[0].name)),
        paths_file ? "" : " If the assembler wrote contigs.paths, assembly_info.txt or the like, give it as --paths.");
}

/// A contig that is one whole segment has that segment's coverage, and is circular if the segment follows itself.
void inherit_from_segments(Assembly& assembly) {
    parallel_chunks(assembly.contig_count(), kChunk, [&](std::size_t begin, std::size_t end) {
        for (std::size_t contig = begin; contig < end; ++contig) {
            if (assembly.path(contig).size() != 1 || !std::isnan(assembly.coverage[contig])) continue;
            const Strand only = assembly.path(contig)[0];
            assembly.coverage[contig] = assembly.segment_coverage[only.segment()];
            assembly.circular[contig] = has_link(assembly, {only, only}) ? 1 : 0;
        }
    });
}

}  // namespace

Assembly place_contigs(GraphFile file, const std::optional<std::string>& paths_file, const Items& contigs,
                       const Reads& bases) {
    file.graph.coverage.assign(contigs.size(), NAN);
    file.graph.circular.assign(contigs.size(), 0);
    ContigPaths paths = large_vector<std::vector<Strand>>(contigs.size());
    if (!paths_file || !place_by_paths_file(*paths_file, file, contigs, paths)) {
        place_by_own_paths(file, contigs, paths);
        place_by_segment_names(file, contigs, paths);
        match_by_sequence(file, bases, paths);
        require_most_placed(file, paths_file, contigs, paths);
    }
    Assembly assembly = std::move(file.graph);
    assembly.path_offsets.reserve(paths.size() + 1);
    for (const auto& steps : paths) assembly.path_offsets.push_back(assembly.path_offsets.back() + steps.size());
    assembly.path_steps = large_vector<Strand>(assembly.path_offsets.back());
    parallel_chunks(paths.size(), kChunk, [&](std::size_t begin, std::size_t end) {
        for (std::size_t contig = begin; contig < end; ++contig)
            std::ranges::copy(std::exchange(paths[contig], {}),
                              assembly.path_steps.data() + assembly.path_offsets[contig]);
    });
    inherit_from_segments(assembly);
    return assembly;
}

Assembly without_graph(std::size_t contig_count) {
    Assembly assembly;
    assembly.path_offsets.assign(contig_count + 1, 0);
    assembly.circular.assign(contig_count, 0);
    assembly.coverage.assign(contig_count, NAN);
    return assembly;
}

}  // namespace magloom::assembly
