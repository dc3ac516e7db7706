#include <array>

#include "graph_part.hpp"
#include "text.hpp"

namespace magloom::assembly {
namespace {

/// The fields are two names, the overlap's start, end and the sequence's length on each, and whether it is reversed.
void parse_edge(const LineReader& lines, std::string_view fields, GraphPart& part) {
    const std::string_view first = take_field(fields, " \t");
    const std::string_view second = take_field(fields, " \t");
    std::array<double, 7> numbers{};
    for (double& number : numbers) {
        const auto value = parse_number(take_field(fields, " \t"));
        if (!value) lines.fail("an ED line needs two names and seven numbers");
        number = *value;
    }
    // The link leaves the first sequence by the end that overlaps.
    const bool leaves_by_start = numbers[0] == 0;
    const bool opposite_strands = numbers[6] != 0;
    part.links.push_back({part.mention(lines, first, leaves_by_start),
                          part.mention(lines, second, leaves_by_start != opposite_strands)});
}

}  // namespace

void parse_asqg(LineReader& lines, GraphPart& part) {
    for (std::string_view line; next_record(lines, line);) {
        const std::string_view type = take_field(line, " \t");
        if (type == "ED") parse_edge(lines, line, part);
        if (type == "VT") {
            const std::string_view name = take_field(line, " \t");
            part.declare(place_of(lines), name, take_field(line));
        }
    }
}

}  // namespace magloom::assembly
