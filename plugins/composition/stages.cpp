#include "magloom/plugin.hpp"
#include "profile.hpp"

namespace magloom::composition {
namespace {

struct Profile final : Stage {
    Input<Reads> reads{this, "reads", "The sequences."};
    Param<unsigned> k{this, "k", "Length of the words counted.", {.value = 3, .min = 1, .max = 6}};
    Output<Matrix> profiles{this, "profiles", "The share of each canonical k-mer in each sequence."};

    void run(Context& context) override { profiles.set(composition_profiles(*reads, *k, &context)); }
};

}  // namespace
}  // namespace magloom::composition

MAGLOOM_PLUGIN("composition", MAGLOOM_VERSION, plugin) {
    plugin.stage<magloom::composition::Profile>("profile", "Gives each sequence's oligonucleotide frequencies.");
}
