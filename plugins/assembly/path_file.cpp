#include "path_file.hpp"

#include <array>
#include <numeric>

#include "magloom/io/parallel_text.hpp"
#include "magloom/io/table_reader.hpp"
#include "text.hpp"

namespace magloom::assembly {
namespace {

/// Some consecutive paths, with the evidence on whether they are of this graph.
struct Part {
    std::vector<NamedPath> paths;
    std::size_t linked_steps = 0;
    std::size_t unlinked_steps = 0;

    void append(Part& more) {
        std::ranges::move(more.paths, std::back_inserter(paths));
        linked_steps += more.linked_steps;
        unlinked_steps += more.unlinked_steps;
    }
};

/// Turns the text of a path into steps.
class StepReader {
public:
    StepReader(const std::string& path, const GraphFile& file)
        : path_(path), file_(file), index_(file.graph.segment_names), first_links_(2 * file.graph.segment_count() + 1) {
        for (const Link& link : file.graph.links) ++first_links_[link.from.code + 1];
        std::partial_sum(first_links_.begin(), first_links_.end(), first_links_.begin());
    }

    /// Extends the part's last path.
    /// Steps are "7+" and "7-" (SPAdes), "7" and "-7" (Flye), or bare names. "*" is a dead end and "??" a gap.
    void append(std::string_view text, std::uint64_t line, Part& part) const {
        std::vector<Strand>& steps = part.paths.back().steps;
        for (bool adjacent = false; !text.empty();) {
            std::string_view step = take_field(text, ",; ");
            if (step.empty() || step == "*" || step == "??") {
                adjacent = false;
                continue;
            }
            const bool reverse = step.starts_with('-') || step.ends_with('-');
            if (step.ends_with('+') || step.ends_with('-')) step.remove_suffix(1);
            if (step.starts_with('+') || step.starts_with('-')) step.remove_prefix(1);
            const Strand next = Strand::of(segment_named(step, line), reverse);
            if (adjacent) ++(is_linked(steps.back(), next) ? part.linked_steps : part.unlinked_steps);
            steps.push_back(next);
            adjacent = true;
        }
    }

    /// Flye numbers its segments from 1, so the names of two assemblies match and only the links tell them apart.
    void require_linked(const Part& whole) const {
        constexpr std::size_t kEnoughEvidence = 10;
        const auto& [paths, linked, unlinked] = whole;
        if (file_.graph.links.empty() || unlinked < kEnoughEvidence || unlinked <= 4 * linked) return;
        throw InputError("{} and {} do not belong together: {} of the paths' {} steps follow no link of the graph",
                         path_, file_.path, unlinked, linked + unlinked);
    }

private:
    /// In any orientation, since some paths state none, and palindromes are written forward both ways.
    bool is_linked(Strand from, Strand to) const {
        // A link is stored under the lower of its two segments.
        const std::uint32_t low = std::min(from.segment(), to.segment());
        const std::uint32_t high = std::max(from.segment(), to.segment());
        return std::ranges::any_of(std::array{2 * low, 2 * low + 1}, [&](std::uint32_t strand) {
            const std::span links(file_.graph.links.data() + first_links_[strand],
                                  file_.graph.links.data() + first_links_[strand + 1]);
            return std::ranges::binary_search(links, high, {}, [](Link link) { return link.to.segment(); });
        });
    }

    std::uint32_t segment_named(std::string_view name, std::uint64_t line) const {
        if (const auto segment = index_.find(name)) return *segment;
        for (const char* prefix : {"EDGE_", "NODE_", "edge_", "contig_"}) {
            if (const auto segment = index_.find(prefix + std::string(name))) return *segment;
        }
        const StringTable& names = file_.graph.segment_names;
        throw InputError(
            "{} and {} do not belong together: line {} of the first names the segment '{}', which the second lacks; it "
            "has segments such as '{}' and '{}'",
            path_, file_.path, line, excerpt(name), excerpt(names[0]), excerpt(names[names.size() - 1]));
    }

    const std::string& path_;
    const GraphFile& file_;
    NameIndex index_;
    std::vector<std::size_t> first_links_;  ///< From each strand.
};

bool is_spades_path(std::string_view line) { return line.ends_with('+') || line.ends_with('-') || line.ends_with(';'); }

bool ends_spades_entry(std::string_view before, std::string_view /*after*/) {
    return (before.ends_with('+') || before.ends_with('-')) && before.find_first_of("#`") == std::string_view::npos;
}

/// A name, then the path on a line for each gap-free piece. The reverse strand follows, under the name and a '.
void parse_spades_paths(LineReader& lines, const StepReader& reader, Part& part) {
    bool reverse_entry = false;
    bool expects_steps = false;
    for (std::string_view line; next_record(lines, line);) {
        if (is_spades_path(line) != expects_steps) {
            lines.fail("expected {}, but found '{}'", expects_steps ? "a path" : "a contig's name", excerpt(line));
        }
        if (expects_steps) {
            if (!reverse_entry) reader.append(line, lines.line_number(), part);
            expects_steps = line.ends_with(';');
            continue;
        }
        reverse_entry = line.ends_with('\'');
        if (!reverse_entry) part.paths.push_back({std::string(line)});
        expects_steps = true;
    }
    if (expects_steps) lines.fail("the file ends before the path does; is it cut short?");
}

struct FlyeColumns {
    std::size_t name = 0;
    std::size_t length = 1;
    std::size_t coverage = 2;
    std::size_t circular = 3;
    std::size_t path = 0;
};

void parse_flye_row(const TableReader& table, const FlyeColumns& columns, const StepReader& reader, Part& part) {
    NamedPath& named = part.paths.emplace_back(NamedPath{std::string(table[columns.name])});
    named.length = table.whole_number(columns.length, "length");
    named.coverage = static_cast<float>(table.number(columns.coverage, "coverage"));
    named.circular = table[columns.circular] == "Y" || table[columns.circular] == "+";
    const std::string_view steps = table[columns.path];
    if (steps.empty()) table.fail("the graph path is missing");
    reader.append(steps, table.line_number(), part);
}

void parse_plain_row(const TableReader& table, const StepReader& reader, Part& part) {
    if (table.size() < 2) table.fail("expected a contig's name and its path, but found '{}'", excerpt(table[0]));
    part.paths.push_back({std::string(table[0])});
    for (std::size_t i = 1; i < table.size(); ++i) reader.append(table[i], table.line_number(), part);
}

void read_path_table(const std::string& path, const StepReader& reader, Part& whole) {
    constexpr std::size_t kFewestFlyeColumns = 7;
    std::optional<FlyeColumns> flye;
    const auto parse_row = [&](const TableReader& row, Part& part) {
        if (row.is_marked_header()) return;
        flye ? parse_flye_row(row, *flye, reader, part) : parse_plain_row(row, reader, part);
    };
    TableReader table(path);
    while (whole.paths.empty() && table.next()) {
        if (const auto steps = table.find({"graphpath"})) {
            flye = {table.find({"seqname"}).value_or(0), table.find({"length"}).value_or(1),
                    table.find({"cov"}).value_or(2), table.find({"circ"}).value_or(3), *steps};
            continue;
        }
        if (!flye && !table.is_marked_header() && table.size() >= kFewestFlyeColumns && table.try_number(1)) {
            flye = FlyeColumns{.path = table.size() - 1};
        }
        parse_row(table, whole);
    }
    const auto parse = [&](TableReader& rows, Part& part) {
        while (rows.next()) parse_row(rows, part);
    };
    read_in_parts<Part>(table, parse, [&](Part& part) { whole.append(part); });
}

}  // namespace

std::vector<NamedPath> read_paths(const std::string& path, const GraphFile& graph) {
    if (is_stream(path)) throw InputError("{}: the paths must be in a file, not a pipe", path);
    LineReader lines(path);
    std::string_view line;
    if (!next_record(lines, line)) throw InputError("{}: holds no paths", path);

    const StepReader reader(path, graph);
    Part whole;
    if (line.find_first_of("\t,; ") == std::string_view::npos) {
        lines.put_back(line);
        read_in_parts<Part>(
            lines, [&](LineReader& some, Part& part) { parse_spades_paths(some, reader, part); },
            [&](Part& part) { whole.append(part); }, ends_spades_entry);
    } else {
        read_path_table(path, reader, whole);
    }
    if (whole.paths.empty()) throw InputError("{}: holds no paths", path);
    reader.require_linked(whole);
    return std::move(whole.paths);
}

}  // namespace magloom::assembly
