#include <array>

#include "graph_builder.hpp"
#include "text.hpp"

namespace magloom::assembly {
namespace {

/// The fields are two names, the overlap's start, end and the sequence's length on each, and whether it is reversed.
void parse_edge(const LineReader& lines, std::string_view fields, GraphBuilder& builder) {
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
    const Strand from = builder.mention(first, leaves_by_start);
    const Strand to = builder.mention(second, leaves_by_start != opposite_strands);
    builder.link(from, to);
    // All vertices come before the edges, so one that is missing was left out on purpose.
    if (!builder.is_declared(from)) builder.declare(first, {});
    if (!builder.is_declared(to)) builder.declare(second, {});
}

}  // namespace

void parse_asqg(LineReader& lines, std::string_view line, GraphBuilder& builder) {
    do {
        const std::string_view type = take_field(line, " \t");
        if (type == "ED") parse_edge(lines, line, builder);
        if (type == "VT") {
            const std::string_view name = take_field(line, " \t");
            builder.declare(name, take_field(line));
        }
    } while (next_record(lines, line));
}

}  // namespace magloom::assembly
