#include <algorithm>

#include "genomes.hpp"
#include "magloom/artifacts/items.hpp"
#include "magloom/plugin.hpp"

namespace magloom::genomes {
namespace {

struct Merge final : Stage {
    Input<Items> items{this, "items", "Pieces of genomes: contigs, or pooled groups of reads."};
    Input<Matrix> composition{this, "composition", "Each piece's k-mer frequencies."};
    OptionalInput<Matrix> depth{this, "depth", "Each piece's depth in each sample."};
    OptionalInput<Graph> links{this, "links", "The log odds, in nats, that two pieces are of one genome."};
    Param<double> min_size{this,
                           "min_size",
                           "Bases of genome in the smallest bin. By default 200 kb, or a twentieth of a small input.",
                           {.min = 0}};
    Output<Labels> bins{this, "bins", "Each piece's genome, with its probability."};

    void run(Context& context) override {
        const Matrix no_depth(items->size(), 0);
        const Graph no_links = Graph::from_edges(items->size(), {});
        const Pieces pieces{items->lengths, *composition, depth ? *depth : no_depth, links ? *links : no_links};
        require_rows("composition", pieces.composition.rows, items->size());
        require_rows("depth", pieces.depth.rows, items->size());
        require_rows("links", pieces.links.size(), items->size());
        const auto is_negative = [](float value) { return value < 0; };
        if (composition->columns == 0 || std::ranges::any_of(composition->values, is_negative) ||
            std::ranges::any_of(pieces.depth.values, is_negative)) {
            throw UsageError("composition must hold frequencies, and depth must hold numbers of at least 0");
        }
        const double least_size =
            min_size.get().value_or(std::min(200'000.0, static_cast<double>(items->total_length()) / 20));
        Labels found = find_genomes(pieces, least_size);
        context.info("{} clusters among {} pieces", found.group_count(), items->size());
        bins.set(std::move(found));
    }
};

}  // namespace
}  // namespace magloom::genomes

MAGLOOM_PLUGIN("genomes", MAGLOOM_VERSION, plugin) {
    plugin.stage<magloom::genomes::Merge>("merge", "Merges pieces into genomes by composition, depth and links.");
}
