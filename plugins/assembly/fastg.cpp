#include "graph_part.hpp"
#include "text.hpp"

namespace magloom::assembly {
namespace {

/// EDGE_7 of EDGE_7_length_80_cov_2.5'.
std::string_view segment_name(std::string_view word) {
    if (word.ends_with('\'')) word.remove_suffix(1);
    return word.substr(0, word.find("_length_"));
}

}  // namespace

// A header is ">name[:successor,...];", where ' marks the reverse strand. Each strand has a record of its own.
void parse_fastg(LineReader& lines, GraphPart& part) {
    const auto strand_of = [&](std::string_view word) {
        return part.mention(lines, segment_name(word), word.ends_with('\''));
    };
    std::string name;
    std::string bases;
    std::string_view line;
    for (bool more = next_record(lines, line); more;) {
        if (!line.ends_with(';')) {
            lines.fail("the header '{}' does not end in ';', as those of FASTG do; is this the FASTA file of contigs?",
                       excerpt(line));
        }
        std::string_view successors = line.substr(1, line.size() - 2);
        name = take_field(successors, ':');
        const Strand from = strand_of(name);
        while (!successors.empty()) part.links.push_back({from, strand_of(take_field(successors, ','))});

        const Place header = place_of(lines);
        bases.clear();
        while ((more = next_record(lines, line)) && !line.starts_with('>')) {
            if (!from.reverse()) bases += line;
        }
        if (!from.reverse()) part.declare(header, segment_name(name), bases, 0, number_after(name, "_cov_"));
    }
}

}  // namespace magloom::assembly
