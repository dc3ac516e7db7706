#include "graph_part.hpp"

#include <algorithm>

#include "magloom/io/sequence_reader.hpp"
#include "magloom/large_array.hpp"
#include "magloom/parallel.hpp"

namespace magloom::assembly {
namespace {

/// The segment of each mention.
using Mentioned = std::vector<std::optional<std::uint32_t>>;

/// Where each part's records start among those of all parts, and then their number.
template <class Records>
std::vector<std::size_t> starts_of(const std::vector<GraphPart>& parts, Records GraphPart::* records) {
    std::vector<std::size_t> starts = {0};
    for (const GraphPart& part : parts) starts.push_back(starts.back() + (part.*records).size());
    return starts;
}

void add_segments(std::vector<GraphPart>& parts, GraphFile& file) {
    const auto starts = starts_of(parts, &GraphPart::segments);
    file.storage.resize(parts.size());
    file.sequences = large_vector<PackedSequence>(starts.back());
    file.graph.segment_lengths.resize(starts.back());
    file.graph.segment_coverage.resize(starts.back());
    parallel_for(parts.size(), [&](std::size_t part) {
        file.storage[part] = std::make_shared<PackedBatch>(std::move(parts[part].sequences));
        std::size_t segment = starts[part];
        for (const auto& declared : parts[part].segments) {
            file.graph.segment_lengths[segment] = declared.length;
            file.graph.segment_coverage[segment] = declared.coverage;
            file.sequences[segment] = (*file.storage[part])[segment - starts[part]];
            ++segment;
        }
    });
    std::vector<const StringTable*> names(parts.size());
    std::ranges::transform(parts, names.begin(), [](const GraphPart& part) { return &part.segment_names; });
    file.graph.segment_names = StringTable::join(names);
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

/// Frees the parts.
void add_links_and_paths(std::vector<GraphPart>& parts, const std::vector<Mentioned>& segments, GraphFile& file) {
    const auto first_links = starts_of(parts, &GraphPart::links), first_paths = starts_of(parts, &GraphPart::paths);
    file.graph.links = large_vector<Link>(first_links.back());
    file.paths.resize(first_paths.back());
    parallel_for(parts.size(), [&](std::size_t i) {
        GraphPart part = std::move(parts[i]);
        const auto resolved = [&](Strand mention) {
            return Strand::of(segments[i][mention.segment()].value(), mention.reverse());
        };
        std::ranges::transform(part.links, file.graph.links.data() + first_links[i],
                               [&](const Link& link) { return Link{resolved(link.from), resolved(link.to)}; });
        for (NamedPath& path : part.paths) std::ranges::transform(path.steps, path.steps.begin(), resolved);
        std::ranges::move(part.paths, file.paths.data() + first_paths[i]);
    });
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
    add_segments(parts, file);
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
    }
    add_links_and_paths(parts, segments, file);
    if (!file.graph.has_graph()) {
        throw InputError("{}: holds no segments; an assembly graph must be GFA 1, FASTG or ASQG", path);
    }
    normalise_links(file.graph.links);
    return file;
}

}  // namespace magloom::assembly
