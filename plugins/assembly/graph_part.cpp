#include "graph_part.hpp"

#include <algorithm>

#include "magloom/io/sequence_reader.hpp"
#include "magloom/parallel.hpp"

namespace magloom::assembly {
namespace {

/// The segment of each mention.
using Mentioned = std::vector<std::optional<std::uint32_t>>;

void add_segments(GraphPart& part, GraphFile& file) {
    const PackedBatch& batch = *file.storage.emplace_back(std::make_shared<PackedBatch>(std::move(part.sequences)));
    file.graph.segment_names.append(part.segment_names);
    for (std::size_t i = 0; i < part.segments.size(); ++i) {
        file.graph.segment_lengths.push_back(part.segments[i].length);
        file.graph.segment_coverage.push_back(part.segments[i].coverage);
        file.sequences.push_back(batch[i]);
    }
}

void require_distinct(const GraphFile& file, const NameIndex& index, const std::vector<GraphPart>& parts) {
    const auto segment = index.first_repeat();
    if (!segment) return;
    std::size_t row = *segment;
    auto part = parts.begin();
    for (; row >= part->segments.size(); ++part) row -= part->segments.size();
    Place{file.path, part->segments[row].line}.fail(
        fmt::format("the segment '{}' is declared twice", excerpt(part->segment_names[row])));
}

std::uint32_t find_or_add(std::string_view name, NameIndex& index, GraphFile& file) {
    if (const auto known = index.find(name)) return *known;
    const auto fresh = static_cast<std::uint32_t>(file.graph.segment_count());
    file.graph.segment_names.push_back(name);
    file.graph.segment_lengths.push_back(0);
    file.graph.segment_coverage.push_back(NAN);
    file.sequences.push_back({});
    index.add(fresh);
    return fresh;
}

void add_links_and_paths(GraphPart part, const Mentioned& segments, GraphFile& file) {
    const auto resolved = [&](Strand mention) {
        return Strand::of(segments[mention.segment()].value(), mention.reverse());
    };
    for (const Link& link : part.links) file.graph.links.push_back({resolved(link.from), resolved(link.to)});
    for (NamedPath& path : part.paths) {
        std::ranges::transform(path.steps, path.steps.begin(), resolved);
        file.paths.push_back(std::move(path));
    }
}

void require_name(Place place, std::string_view name) {
    if (name.empty()) place.fail("a segment's name is missing");
}

}  // namespace

Strand GraphPart::mention(const LineReader& lines, std::string_view name, bool reverse) {
    require_name(place_of(lines), name);
    mentions.push_back(name);
    mention_lines.push_back(lines.line_number());
    return Strand::of(static_cast<std::uint32_t>(mentions.size() - 1), reverse);
}

void GraphPart::declare(Place place, std::string_view name, std::string_view bases, std::uint32_t length,
                        float coverage) {
    require_name(place, name);
    if (bases.size() > kMaxSequenceLength) {
        place.fail(fmt::format("a segment may have at most {} bases", kMaxSequenceLength));
    }
    if (const char* illegal = sequences.add(bases).illegal) {
        place.fail(
            fmt::format("the sequence of '{}' holds '{}', which is not a base", excerpt(name), excerpt({illegal, 1})));
    }
    segment_names.push_back(name);
    segments.push_back({bases.empty() ? length : static_cast<std::uint32_t>(bases.size()), coverage, place.line});
}

GraphFile join_parts(const std::string& path, std::vector<GraphPart> parts, Undeclared undeclared) {
    GraphFile file;
    file.path = path;
    std::size_t segment_count = 0;
    for (const GraphPart& part : parts) segment_count += part.segments.size();
    file.sequences.reserve(segment_count);
    for (GraphPart& part : parts) add_segments(part, file);
    NameIndex index(file.graph.segment_names);
    require_distinct(file, index, parts);

    std::vector<Mentioned> segments(parts.size());
    parallel_for(parts.size(), [&](std::size_t i) { segments[i] = index.find_all(parts[i].mentions); });
    for (std::size_t i = 0; i < parts.size(); ++i) {
        for (std::size_t mention = 0; mention < segments[i].size(); ++mention) {
            if (segments[i][mention]) continue;
            if (undeclared == Undeclared::refuse) {
                Place{path, parts[i].mention_lines[mention]}.fail(
                    fmt::format("names the segment '{}', which the file does not hold; is it cut short?",
                                excerpt(parts[i].mentions[mention])));
            }
            segments[i][mention] = find_or_add(parts[i].mentions[mention], index, file);
        }
        add_links_and_paths(std::move(parts[i]), segments[i], file);
    }
    if (!file.graph.has_graph()) {
        throw InputError("{}: holds no segments; an assembly graph must be GFA 1, FASTG or ASQG", path);
    }
    normalise_links(file.graph.links);
    return file;
}

}  // namespace magloom::assembly
