#include "graph_part.hpp"
#include "magloom/io/sequence_reader.hpp"
#include "text.hpp"

namespace magloom::assembly {
namespace {

class GfaParser {
public:
    GfaParser(const LineReader& lines, GraphPart& part) : lines_(lines), part_(part) {}

    void parse(std::string_view line) {
        if (line.size() > 1 && line[1] == ' ' && std::string_view("SLJPW").contains(line[0])) {
            lines_.fail("the fields of GFA must be separated by tabs, not spaces");
        }
        const std::string_view type = take_field(line);
        if (type == "S") {
            segment(line);
        } else if (type == "L" || type == "J") {
            const Strand from = linked_strand(line);
            part_.links.push_back({from, linked_strand(line)});
        } else if (type == "P") {
            path(line);
        } else if (type == "W") {
            walk(line);
        } else if (type == "E" || (type == "H" && line.contains("VN:Z:2"))) {
            lines_.fail("this is GFA 2; convert it to GFA 1");
        }
    }

private:
    double tag_value(std::string_view tag) const {
        const auto value = parse_number(tag.substr(std::min<std::size_t>(tag.size(), 5)));
        if (!value || *value < 0) lines_.fail("the tag '{}' does not hold a number from 0 up", excerpt(tag));
        return *value;
    }

    void segment(std::string_view fields) {
        if (!fields.contains('\t')) lines_.fail("an S line needs a name and a sequence or '*'");
        const std::string_view name = take_field(fields);
        std::string_view bases = take_field(fields);
        if (bases == "*") bases = {};
        auto length = static_cast<double>(bases.size());
        double depth = NAN;
        double kmers = NAN;
        while (!fields.empty()) {
            const std::string_view tag = take_field(fields);
            const std::string_view key = tag.substr(0, 3);
            if (key == "LN:" && bases.empty()) length = tag_value(tag);
            if (key == "KC:") kmers = tag_value(tag);
            if (key == "DP:" || key == "dp:" || key == "rd:") depth = number_after(tag.substr(3), ":");
        }
        if (length > kMaxSequenceLength) lines_.fail("a segment may have at most {} bases", kMaxSequenceLength);
        if (std::isnan(depth) && length > 0) depth = kmers / length;
        part_.declare(place_of(lines_), name, bases, static_cast<std::uint32_t>(length), static_cast<float>(depth));
    }

    Strand linked_strand(std::string_view& fields) {
        const std::string_view name = take_field(fields);
        const std::string_view sign = take_field(fields);
        if (sign != "+" && sign != "-") lines_.fail("a link needs two segments, each followed by + or -");
        return part_.mention(lines_, name, sign == "-");
    }

    void path(std::string_view fields) {
        NamedPath named{std::string(take_field(fields))};
        for (std::string_view steps = take_field(fields); !steps.empty();) {
            const std::string_view step = take_field(steps, ",;");
            if (!step.ends_with('+') && !step.ends_with('-')) {
                lines_.fail("the path step '{}' does not end in + or -", excerpt(step));
            }
            named.steps.push_back(part_.mention(lines_, step.substr(0, step.size() - 1), step.ends_with('-')));
        }
        part_.paths.push_back(std::move(named));
    }

    /// The fields are sample, haplotype, sequence, start, end and walk.
    void walk(std::string_view fields) {
        for (int i = 0; i < 2; ++i) take_field(fields);
        NamedPath named{std::string(take_field(fields))};
        for (int i = 0; i < 2; ++i) take_field(fields);
        std::string_view steps = take_field(fields);
        if (!steps.starts_with('>') && !steps.starts_with('<')) lines_.fail("a walk must start with > or <");
        while (!steps.empty()) {
            const std::string_view step = steps.substr(0, steps.find_first_of("><", 1));
            named.steps.push_back(part_.mention(lines_, step.substr(1), step[0] == '<'));
            steps.remove_prefix(step.size());
        }
        part_.paths.push_back(std::move(named));
    }

    const LineReader& lines_;
    GraphPart& part_;
};

}  // namespace

void parse_gfa(LineReader& lines, GraphPart& part) {
    GfaParser parser(lines, part);
    for (std::string_view line; next_record(lines, line);) parser.parse(line);
}

}  // namespace magloom::assembly
