#include <algorithm>
#include <cmath>

#include "draw.hpp"
#include "magloom/artifacts/items.hpp"
#include "magloom/plugin.hpp"
#include "magloom/random.hpp"

namespace magloom::sample {
namespace {

struct Draw final : Stage {
    Input<Labels> among{this, "among", "The rows that may be drawn: those in any group."};
    OptionalInput<Items> items{this, "items", "Their lengths, which are otherwise taken as 1."};
    OptionalInput<Matrix> depth{this, "depth", "Each read's depth, for max_depth."};
    Param<double> share{this, "share", "Share of the rows to draw.", {.value = 0.01, .min = 0, .max = 1}};
    Param<std::uint32_t> min_size{this, "min_size", "Fewest rows to draw, if there are as many.", {.value = 8'000}};
    Param<std::uint32_t> max_size{this, "max_size", "Most rows that the share may come to.", {.value = 20'000}};
    Param<double> length_bias{this,
                              "length_bias",
                              "A row's chance grows with this power of its length. Long reads have steadier profiles.",
                              {.value = 0, .min = 0, .max = 10}};
    Param<double> max_depth{this,
                            "max_depth",
                            "The sample is thinned where it covers a genome more often; 0 never thins it.",
                            {.value = 8, .min = 0}};
    Output<Labels> sample{this, "sample", "The drawn rows, in one group. Run later steps 'per' it."};
    Output<Matrix> bases{this, "bases", "The bases of the whole data set that each drawn row stands for."};

    void run(Context& context) override {
        if (*length_bias > 0 && !items) throw UsageError("length_bias needs the input 'items'");
        if (items) require_rows("items", items->size(), among->size());
        if (depth) require_rows("depth", depth->rows, among->size());
        const std::size_t available = among->size() - std::ranges::count(among->groups, Labels::kNone);
        const auto by_share = static_cast<std::uint32_t>(std::lround(*share * static_cast<double>(available)));
        const std::size_t count = std::max(*min_size, std::min(by_share, *max_size));
        const auto lengths = items ? items->lengths : std::vector<std::uint32_t>(among->size(), 1);

        Labels drawn = draw(*among, count, lengths, *length_bias, context.seed());
        Matrix represented = bases_represented(*among, drawn, lengths);
        if (depth && depth->columns > 0 && *max_depth > 0) {
            thin(drawn, represented, lengths, *depth, *max_depth, derive_seed(context.seed(), "thin"));
        }
        context.info("drew {} of {} rows", std::ranges::count(drawn.groups, 0), available);
        sample.set(std::move(drawn));
        bases.set(std::move(represented));
    }
};

}  // namespace
}  // namespace magloom::sample

MAGLOOM_PLUGIN("sample", MAGLOOM_VERSION, plugin) {
    plugin.stage<magloom::sample::Draw>("draw", "Draws a random sample of rows.");
}
