#include "graph_builder.hpp"

#include <algorithm>

#include "magloom/io/sequence_reader.hpp"

namespace magloom::assembly {

Strand GraphBuilder::mention(std::string_view name, bool reverse) {
    if (const auto known = index_.find(name)) return Strand::of(*known, reverse);
    if (name.empty()) lines_->fail("a segment's name is missing");
    const auto fresh = static_cast<std::uint32_t>(mentioned_.size());
    mentioned_.push_back(name);
    index_.add(fresh);
    segments_.push_back(kUndeclared);
    first_lines_.push_back(lines_->line_number());
    return Strand::of(fresh, reverse);
}

void GraphBuilder::declare(std::string_view name, std::string_view bases, std::uint32_t length, float coverage) {
    const std::uint32_t mention_number = mention(name, false).segment();
    if (segments_[mention_number] != kUndeclared) lines_->fail("the segment '{}' is declared twice", excerpt(name));
    if (bases.size() > kMaxSequenceLength) lines_->fail("a segment may have at most {} bases", kMaxSequenceLength);
    if (const char* illegal = file_.sequences.add(bases).illegal) {
        lines_->fail("the sequence of '{}' holds '{}', which is not a base", excerpt(name), excerpt({illegal, 1}));
    }
    Assembly& graph = file_.graph;
    segments_[mention_number] = static_cast<std::uint32_t>(graph.segment_count());
    graph.segment_names.push_back(name);
    graph.segment_lengths.push_back(bases.empty() ? length : static_cast<std::uint32_t>(bases.size()));
    graph.segment_coverage.push_back(coverage);
}

GraphFile GraphBuilder::finish() {
    file_.path = lines_->file().path();
    if (const auto missing = std::ranges::find(segments_, kUndeclared); missing != segments_.end()) {
        const std::size_t row = missing - segments_.begin();
        throw InputError("{}, line {}: names the segment '{}', which the file does not hold; is it cut short?",
                         file_.path, first_lines_[row], excerpt(mentioned_[row]));
    }
    if (segments_.empty()) {
        throw InputError("{}: holds no segments; an assembly graph must be GFA 1, FASTG or ASQG", file_.path);
    }
    const auto renumber = [&](Strand& strand) { strand = Strand::of(segments_[strand.segment()], strand.reverse()); };
    for (Link& link : file_.graph.links) {
        renumber(link.from);
        renumber(link.to);
    }
    for (NamedPath& path : file_.paths) std::ranges::for_each(path.steps, renumber);
    normalise_links(file_.graph.links);
    return std::move(file_);
}

}  // namespace magloom::assembly
