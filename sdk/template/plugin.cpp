#include <algorithm>
#include <magloom/artifacts/items.hpp>
#include <magloom/artifacts/labels.hpp>
#include <magloom/plugin.hpp>

namespace {

using namespace magloom;

/// The algorithm, as a plain function.
Labels group_by_gc(const Items& items, int bands) {
    Labels labels(items.size());
    for (std::size_t item = 0; item < items.gc.size(); ++item) {
        const float gc = items.gc[item];  // NaN for a sequence of N only, which stays unbinned.
        if (gc >= 0) labels.groups[item] = std::min(bands - 1, static_cast<int>(gc * static_cast<float>(bands)));
    }
    return labels;
}

/// The stage: its ports and parameters, each declared once.
struct ByGc final : Stage {
    Input<Items> items{this, "items", "The sequences."};
    Param<int> bands{this, "bands", "Equal parts to cut the range of GC content into.", {.value = 10, .min = 1}};
    Output<Labels> bins{this, "bins", "A bin for each band."};

    void run(Context& context) override {
        context.info("sorting {} sequences", items->size());
        bins.set(group_by_gc(*items, *bands));
    }
};

}  // namespace

MAGLOOM_PLUGIN("myplugin", "0.1.0", plugin) { plugin.stage<ByGc>("by-gc", "Bins sequences by their GC content."); }
