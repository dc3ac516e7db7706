#include <algorithm>
#include <cmath>

#include "draw.hpp"
#include "magloom/artifacts/items.hpp"
#include "magloom/plugin.hpp"

namespace magloom::sample {
namespace {

struct Draw final : Stage {
    Input<Labels> among{this, "among", "The rows that may be drawn: those in any group."};
    OptionalInput<Items> items{this, "items", "Their lengths, for length_bias."};
    Param<double> share{this, "share", "Share of the rows to draw.", {.value = 0.01, .min = 0, .max = 1}};
    Param<std::uint32_t> min_size{this, "min_size", "Fewest rows to draw, if there are as many.", {.value = 8'000}};
    Param<std::uint32_t> max_size{this, "max_size", "Most rows that the share may come to.", {.value = 20'000}};
    Param<double> length_bias{this,
                              "length_bias",
                              "A row's chance grows with this power of its length. Long reads have steadier profiles.",
                              {.value = 0, .min = 0, .max = 10}};
    Output<Labels> sample{this, "sample", "The drawn rows, in one group. Run later steps 'per' it."};

    void run(Context& context) override {
        if (*length_bias > 0 && !items) throw UsageError("length_bias needs the input 'items'");
        if (items) require_rows("items", items->size(), among->size());
        const std::size_t available = among->size() - std::ranges::count(among->groups, Labels::kNone);
        const auto by_share = static_cast<std::uint32_t>(std::lround(*share * static_cast<double>(available)));
        const std::size_t count = std::min<std::size_t>(available, std::max(*min_size, std::min(by_share, *max_size)));
        context.info("drew {} of {} rows", count, available);
        const auto lengths = items ? std::span(items->lengths) : std::span<const std::uint32_t>();
        sample.set(draw(*among, count, lengths, *length_bias, context.seed()));
    }
};

}  // namespace
}  // namespace magloom::sample

MAGLOOM_PLUGIN("sample", MAGLOOM_VERSION, plugin) {
    plugin.stage<magloom::sample::Draw>("draw", "Draws a random sample of rows.");
}
