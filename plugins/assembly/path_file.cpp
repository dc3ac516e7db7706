#include "path_file.hpp"

#include <array>
#include <numeric>
#include <utility>

#include "magloom/io/line_reader.hpp"
#include "magloom/io/parallel_text.hpp"
#include "magloom/io/table_reader.hpp"
#include "text.hpp"

namespace magloom::assembly {
namespace {

/// Some consecutive paths. Until they are resolved, their steps name no segments.
struct Part {
    std::vector<NamedPath> paths;
    struct Mention {
        std::uint64_t line;
        bool follows_link;  ///< Nothing stands between it and the step before.
    };
    std::vector<Mention> mentions;  ///< Of every step in turn.
    StringTable mentioned_names;
    // Evidence on whether the paths are of this graph.
    std::size_t linked_steps = 0;
    std::size_t unlinked_steps = 0;

    /// Extends the last path. Steps are "7+" and "7-" (SPAdes), "7" and "-7" (Flye), or bare names. "*" is a dead end
    /// and "??" a gap.
    void add_steps(std::string_view text, std::uint64_t line) {
        for (bool adjacent = false; !text.empty();) {
            std::string_view step = take_field(text, ",; ");
            if (step.empty() || step == "*" || step == "??") {
                adjacent = false;
                continue;
            }
            paths.back().steps.push_back(Strand::of(0, step.starts_with('-') || step.ends_with('-')));
            if (step.ends_with('+') || step.ends_with('-')) step.remove_suffix(1);
            if (step.starts_with('+') || step.starts_with('-')) step.remove_prefix(1);
            mentioned_names.push_back(step);
            mentions.push_back({line, std::exchange(adjacent, true)});
        }
    }

    void append(Part& resolved) {
        std::ranges::move(resolved.paths, std::back_inserter(paths));
        linked_steps += resolved.linked_steps;
        unlinked_steps += resolved.unlinked_steps;
    }
};

/// Finds the segments that paths name.
class StepResolver {
public:
    StepResolver(const std::string& path, const GraphFile& file)
        : path_(path), file_(file), index_(file.graph.segment_names), first_links_(2 * file.graph.segment_count() + 1) {
        for (const Link& link : file.graph.links) ++first_links_[link.from.code + 1];
        std::partial_sum(first_links_.begin(), first_links_.end(), first_links_.begin());
    }

    void resolve(Part& part) const {
        const auto found = index_.find_all(part.mentioned_names);
        std::size_t next = 0;
        Strand previous;
        for (NamedPath& path : part.paths) {
            for (Strand& step : path.steps) {
                const auto [line, follows_link] = part.mentions[next];
                const auto segment = found[next];
                step = Strand::of(segment ? *segment : with_prefix(part.mentioned_names[next], line), step.reverse());
                if (follows_link) ++(is_linked(previous, step) ? part.linked_steps : part.unlinked_steps);
                previous = step;
                ++next;
            }
        }
    }

    /// Flye numbers its segments from 1, so the names of two assemblies match and only the links tell them apart.
    void require_linked(const Part& whole) const {
        constexpr std::size_t kEnoughEvidence = 10;
        const std::size_t linked = whole.linked_steps;
        const std::size_t unlinked = whole.unlinked_steps;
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

    std::uint32_t with_prefix(std::string_view name, std::uint64_t line) const {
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
void parse_spades_paths(LineReader& lines, Part& part) {
    bool reverse_entry = false;
    bool expects_steps = false;
    for (std::string_view line; next_record(lines, line);) {
        if (is_spades_path(line) != expects_steps) {
            lines.fail("expected {}, but found '{}'", expects_steps ? "a path" : "a contig's name", excerpt(line));
        }
        if (expects_steps) {
            if (!reverse_entry) part.add_steps(line, lines.line_number());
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

void parse_flye_row(const TableReader& table, const FlyeColumns& columns, Part& part) {
    NamedPath& named = part.paths.emplace_back(NamedPath{std::string(table[columns.name])});
    named.length = table.whole_number(columns.length, "length");
    named.coverage = static_cast<float>(table.number(columns.coverage, "coverage"));
    named.circular = table[columns.circular] == "Y" || table[columns.circular] == "+";
    const std::string_view steps = table[columns.path];
    if (steps.empty()) table.fail("the graph path is missing");
    part.add_steps(steps, table.line_number());
}

void parse_plain_row(const TableReader& table, Part& part) {
    if (table.size() < 2) table.fail("expected a contig's name and its path, but found '{}'", excerpt(table[0]));
    part.paths.push_back({std::string(table[0])});
    for (std::size_t i = 1; i < table.size(); ++i) part.add_steps(table[i], table.line_number());
}

void read_path_table(const std::string& path, const StepResolver& resolver, Part& whole) {
    constexpr std::size_t kFewestFlyeColumns = 7;
    std::optional<FlyeColumns> flye;
    const auto parse_row = [&](const TableReader& row, Part& part) {
        if (row.is_marked_header()) return;
        flye ? parse_flye_row(row, *flye, part) : parse_plain_row(row, part);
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
    resolver.resolve(whole);
    const auto parse = [&](TableReader& rows, Part& part) {
        while (rows.next()) parse_row(rows, part);
        resolver.resolve(part);
    };
    read_in_parts<Part>(table, parse, [&](Part& part) { whole.append(part); });
}

}  // namespace

std::vector<NamedPath> read_paths(const std::string& path, const GraphFile& graph) {
    if (is_stream(path)) throw InputError("{}: the paths must be in a file, not a pipe", path);
    LineReader lines(path);
    std::string_view line;
    if (!next_record(lines, line)) throw InputError("{}: holds no paths", path);

    const StepResolver resolver(path, graph);
    Part whole;
    if (line.find_first_of("\t,; ") == std::string_view::npos) {
        lines.put_back(line);
        const auto parse = [&](LineReader& some, Part& part) {
            parse_spades_paths(some, part);
            resolver.resolve(part);
        };
        read_in_parts<Part>(lines, parse, [&](Part& part) { whole.append(part); }, ends_spades_entry);
    } else {
        read_path_table(path, resolver, whole);
    }
    if (whole.paths.empty()) throw InputError("{}: holds no paths", path);
    resolver.require_linked(whole);
    return std::move(whole.paths);
}

}  // namespace magloom::assembly
