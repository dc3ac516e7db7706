#include "magloom/plugin.hpp"
#include "profile.hpp"

namespace magloom::composition {
namespace {

struct Profile final : Stage {
    Input<Reads> reads{this, "reads", "The sequences."};
    OptionalInput<Labels> groups{this, "groups", "Gives a row for each group of sequences, not for each sequence."};
    OptionalInput<Labels> among{this, "among", "Only sequences in a group here get a row; the other rows are missing."};
    Param<unsigned> k{this, "k", "Length of the words counted.", {.value = 3, .min = 1, .max = 6}};
    Output<Matrix> profiles{this, "profiles", "The share of each canonical k-mer in each sequence."};

    void run(Context& context) override {
        if (groups) require_rows("groups", groups->size(), reads->size());
        if (among) require_rows("among", among->size(), reads->size());
        if (groups && among) throw UsageError("give 'groups' or 'among', not both");
        profiles.set(groups ? pooled_profiles(*reads, *groups, *k)
                            : composition_profiles(*reads, *k, among.get(), &context));
    }
};

}  // namespace
}  // namespace magloom::composition

MAGLOOM_PLUGIN("composition", MAGLOOM_VERSION, plugin) {
    plugin.stage<magloom::composition::Profile>("profile", "Gives each sequence's oligonucleotide frequencies.");
}
