#pragma once

#include <string_view>
#include <vector>

#include "graph_file.hpp"
#include "magloom/io/line_reader.hpp"

namespace magloom::assembly {

/// Where a record starts.
struct Place {
    const std::string& path;
    std::uint64_t line;

    [[noreturn]] void fail(std::string_view cause) const { refuse_line(path, line, "{}", cause); }
};
inline Place place_of(const LineReader& lines) { return {lines.file().path(), lines.line_number()}; }

/// The records of some consecutive lines of a graph file. A segment may be named before it is declared, or in another
/// part, so until the parts are joined a Strand's segment is the number of a mention.
struct GraphPart {
    /// `bases` may be empty, and `length` is used only then.
    void declare(Place place, std::string_view name, std::string_view bases, std::uint32_t length = 0,
                 float coverage = NAN);
    Strand mention(const LineReader& lines, std::string_view name, bool reverse);

    struct Segment {
        std::uint32_t length;
        float coverage;
        std::uint64_t line;
    };
    std::vector<Segment> segments;
    StringTable segment_names;
    PackedBatch sequences;

    StringTable mentions;
    std::vector<std::uint64_t> mention_lines;
    std::vector<Link> links;
    std::vector<NamedPath> paths;
};

/// Each reads all of the lines.
void parse_gfa(LineReader& lines, GraphPart& part);
void parse_fastg(LineReader& lines, GraphPart& part);
void parse_asqg(LineReader& lines, GraphPart& part);

/// What becomes of a segment that is mentioned but never declared.
enum class Undeclared { refuse, add };

/// Throws InputError if there is no segment, or one is declared twice.
GraphFile join_parts(const std::string& path, std::vector<GraphPart> parts, Undeclared undeclared);

}  // namespace magloom::assembly
