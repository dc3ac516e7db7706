#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "graph_file.hpp"
#include "magloom/artifacts/items.hpp"
#include "magloom/artifacts/reads.hpp"
#include "support/fixtures.hpp"

namespace magloom::test {

inline assembly::GraphFile graph_of(const std::string& text) {
    const TempDir folder;
    return assembly::read_graph(folder.write("graph", text));
}

/// Such as "a+ b-".
inline std::string spell(const Assembly& graph, std::span<const Strand> steps) {
    std::vector<std::string> words;
    for (const Strand step : steps) {
        words.push_back(fmt::format("{}{}", graph.segment_names[step.segment()], step.reverse() ? '-' : '+'));
    }
    return fmt::format("{}", fmt::join(words, " "));
}

inline std::vector<std::string> spell_links(const Assembly& graph) {
    std::vector<std::string> links;
    for (const Link& link : graph.links) links.push_back(spell(graph, std::vector{link.from, link.to}));
    return links;
}

struct Contigs {
    Contigs(const std::vector<std::string>& names, const std::vector<std::string>& sequences)
        : bases(Reads::from_strings(sequences)) {
        for (const auto& name : names) items.names.push_back(name);
        for (const auto& sequence : sequences) items.lengths.push_back(static_cast<std::uint32_t>(sequence.size()));
    }

    Items items;
    Reads bases;
};

}  // namespace magloom::test
