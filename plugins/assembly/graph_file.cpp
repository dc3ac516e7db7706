#include "graph_file.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

#include "graph_part.hpp"
#include "magloom/io/parallel_text.hpp"
#include "text.hpp"

namespace magloom::assembly {
namespace {

Link normal_form(Link link) { return std::min(link, Link{link.to.flipped(), link.from.flipped()}); }

bool starts_fastg_record(std::string_view /*before*/, std::string_view after) { return after.starts_with('>'); }

}  // namespace

GraphFile read_graph(const std::string& path) {
    LineReader lines(path);
    std::string_view line;
    if (!next_record(lines, line)) throw InputError("{}: is empty", path);
    const bool fastg = line.starts_with('>');
    const bool asqg = line.starts_with("HT\t") || line.starts_with("VT\t");
    lines.put_back(line);

    std::vector<GraphPart> parts;
    read_in_parts<GraphPart>(
        lines,
        fastg  ? parse_fastg
        : asqg ? parse_asqg
               : parse_gfa,
        [&](GraphPart& part) { parts.push_back(std::move(part)); }, fastg ? starts_fastg_record : nullptr);
    // In ASQG all vertices come before the edges, so one that is missing was left out on purpose.
    return join_parts(path, std::move(parts), asqg ? Undeclared::add : Undeclared::refuse);
}

void normalise_links(std::vector<Link>& links) {
    std::vector<std::uint64_t> keys(links.size());
    std::ranges::transform(links, keys.begin(), [](Link link) {
        const auto [from, to] = normal_form(link);
        return std::uint64_t{from.code} << 32 | to.code;
    });
    hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending());
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    links.resize(keys.size());
    std::ranges::transform(keys, links.begin(), [](std::uint64_t key) {
        return Link{{static_cast<std::uint32_t>(key >> 32)}, {static_cast<std::uint32_t>(key)}};
    });
}

bool has_link(const Assembly& graph, Link link) { return std::ranges::binary_search(graph.links, normal_form(link)); }

}  // namespace magloom::assembly
