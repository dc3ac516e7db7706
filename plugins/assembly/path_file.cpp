#include "path_file.hpp"

#include "magloom/io/table_reader.hpp"
#include "text.hpp"

namespace magloom::assembly {
namespace {

/// Turns the text of a path into steps, and gathers evidence that the paths are of another graph.
class StepReader {
public:
    StepReader(const std::string& path, const GraphFile& file)
        : path_(path), file_(file), index_(file.graph.segment_names) {}

    /// Steps are "7+" and "7-" (SPAdes), "7" and "-7" (Flye), or bare names. "*" is a dead end and "??" a gap.
    void append(std::string_view text, std::uint64_t line, std::vector<Strand>& steps) {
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
            if (adjacent) ++(is_linked(steps.back(), next) ? linked_ : unlinked_);
            steps.push_back(next);
            adjacent = true;
        }
    }

    /// Flye numbers its segments from 1, so the names of two assemblies match and only the links tell them apart.
    void require_linked() const {
        constexpr std::size_t kEnoughEvidence = 10;
        if (file_.graph.links.empty() || unlinked_ < kEnoughEvidence || unlinked_ <= 4 * linked_) return;
        throw InputError("{} and {} do not belong together: {} of the paths' {} steps follow no link of the graph",
                         path_, file_.path, unlinked_, linked_ + unlinked_);
    }

private:
    /// In any orientation, since some paths state none, and palindromes are written forward both ways.
    bool is_linked(Strand from, Strand to) const {
        const Assembly& graph = file_.graph;
        return has_link(graph, {from, to}) || has_link(graph, {from.flipped(), to}) ||
               has_link(graph, {from, to.flipped()}) || has_link(graph, {from.flipped(), to.flipped()});
    }

    std::uint32_t segment_named(std::string_view name, std::uint64_t line) const {
        for (const char* prefix : {"", "EDGE_", "NODE_", "edge_", "contig_"}) {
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
    std::size_t linked_ = 0;
    std::size_t unlinked_ = 0;
};

bool is_spades_path(std::string_view line) { return line.ends_with('+') || line.ends_with('-') || line.ends_with(';'); }

/// A name, then the path on a line for each gap-free piece. The reverse strand follows, under the name and a '.
std::vector<NamedPath> read_spades_paths(const std::string& path, StepReader& reader) {
    std::vector<NamedPath> paths;
    LineReader lines(path);
    bool reverse_entry = false;
    bool expects_steps = false;
    for (std::string_view line; next_record(lines, line);) {
        if (is_spades_path(line) != expects_steps) {
            lines.fail("expected {}, but found '{}'", expects_steps ? "a path" : "a contig's name", excerpt(line));
        }
        if (expects_steps) {
            if (!reverse_entry) reader.append(line, lines.line_number(), paths.back().steps);
            expects_steps = line.ends_with(';');
            continue;
        }
        reverse_entry = line.ends_with('\'');
        if (!reverse_entry) paths.push_back({std::string(line)});
        expects_steps = true;
    }
    if (expects_steps) lines.fail("the file ends before the path does; is it cut short?");
    return paths;
}

struct FlyeColumns {
    std::size_t name = 0;
    std::size_t length = 1;
    std::size_t coverage = 2;
    std::size_t circular = 3;
    std::size_t path = 0;
};

NamedPath read_flye_row(const TableReader& table, const FlyeColumns& columns, StepReader& reader) {
    NamedPath named{std::string(table[columns.name])};
    named.length = table.whole_number(columns.length, "length");
    named.coverage = static_cast<float>(table.number(columns.coverage, "coverage"));
    named.circular = table[columns.circular] == "Y" || table[columns.circular] == "+";
    const std::string_view steps = table[columns.path];
    if (steps.empty()) table.fail("the graph path is missing");
    reader.append(steps, table.line_number(), named.steps);
    return named;
}

std::vector<NamedPath> read_path_table(const std::string& path, StepReader& reader) {
    constexpr std::size_t kFewestFlyeColumns = 7;
    std::vector<NamedPath> paths;
    bool flye = false;
    FlyeColumns columns;
    for (TableReader table(path); table.next();) {
        if (const auto steps = table.find({"graphpath"}); steps && paths.empty()) {
            flye = true;
            columns = {table.find({"seqname"}).value_or(0), table.find({"length"}).value_or(1),
                       table.find({"cov"}).value_or(2), table.find({"circ"}).value_or(3), *steps};
            continue;
        }
        if (table.is_marked_header()) continue;
        if (paths.empty() && !flye && table.size() >= kFewestFlyeColumns && table.try_number(1)) {
            flye = true;
            columns.path = table.size() - 1;
        }
        if (flye) {
            paths.push_back(read_flye_row(table, columns, reader));
            continue;
        }
        if (table.size() < 2) table.fail("expected a contig's name and its path, but found '{}'", excerpt(table[0]));
        paths.push_back({std::string(table[0])});
        for (std::size_t i = 1; i < table.size(); ++i) reader.append(table[i], table.line_number(), paths.back().steps);
    }
    return paths;
}

}  // namespace

std::vector<NamedPath> read_paths(const std::string& path, const GraphFile& graph) {
    if (is_stream(path)) throw InputError("{}: the paths must be in a file, not a pipe", path);
    LineReader opening(path);
    std::string_view line;
    if (!next_record(opening, line)) throw InputError("{}: holds no paths", path);
    const bool spades = line.find_first_of("\t,; ") == std::string_view::npos;

    StepReader reader(path, graph);
    std::vector<NamedPath> paths = spades ? read_spades_paths(path, reader) : read_path_table(path, reader);
    if (paths.empty()) throw InputError("{}: holds no paths", path);
    reader.require_linked();
    return paths;
}

}  // namespace magloom::assembly
