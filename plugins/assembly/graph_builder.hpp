#pragma once

#include <string_view>
#include <vector>

#include "graph_file.hpp"

namespace magloom::assembly {

/// Collects the records of a graph file, in which a segment may be named before it is declared.
class GraphBuilder {
public:
    explicit GraphBuilder(const LineReader& lines) : lines_(&lines) {}

    /// `bases` may be empty, and `length` is used only then.
    void declare(std::string_view name, std::string_view bases, std::uint32_t length = 0, float coverage = NAN);
    Strand mention(std::string_view name, bool reverse);
    bool is_declared(Strand strand) const { return segments_[strand.segment()] != kUndeclared; }
    void link(Strand from, Strand to) { file_.graph.links.push_back({from, to}); }
    void add_path(NamedPath path) { file_.paths.push_back(std::move(path)); }

    /// Throws InputError if there is no segment, or one was named but never declared.
    GraphFile finish();

private:
    static constexpr std::uint32_t kUndeclared = UINT32_MAX;

    const LineReader* lines_;
    GraphFile file_;
    StringTable mentioned_;
    NameIndex index_{mentioned_};
    // For each name mentioned.
    std::vector<std::uint32_t> segments_;
    std::vector<std::uint64_t> first_lines_;
};

/// Each reads the rest of a file, starting with `line`.
void parse_gfa(LineReader& lines, std::string_view line, GraphBuilder& builder);
void parse_fastg(LineReader& lines, std::string_view line, GraphBuilder& builder);
void parse_asqg(LineReader& lines, std::string_view line, GraphBuilder& builder);

}  // namespace magloom::assembly
