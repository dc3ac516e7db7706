#include "graph_file.hpp"

#include <algorithm>

#include "graph_builder.hpp"
#include "text.hpp"

namespace magloom::assembly {
namespace {
Link normal_form(Link link) { return std::min(link, Link{link.to.flipped(), link.from.flipped()}); }
}  // namespace

GraphFile read_graph(const std::string& path) {
    LineReader lines(path);
    GraphBuilder builder(lines);
    std::string_view line;
    if (!next_record(lines, line)) throw InputError("{}: is empty", path);
    if (line.starts_with('>')) {
        parse_fastg(lines, line, builder);
    } else if (line.starts_with("HT\t") || line.starts_with("VT\t")) {
        parse_asqg(lines, line, builder);
    } else {
        parse_gfa(lines, line, builder);
    }
    return builder.finish();
}

void normalise_links(std::vector<Link>& links) {
    std::ranges::transform(links, links.begin(), normal_form);
    std::ranges::sort(links);
    links.erase(std::unique(links.begin(), links.end()), links.end());
}

bool has_link(const Assembly& graph, Link link) { return std::ranges::binary_search(graph.links, normal_form(link)); }

}  // namespace magloom::assembly
