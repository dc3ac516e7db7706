#include <algorithm>

#include "likeliest.hpp"
#include "magloom/plugin.hpp"

namespace magloom::assign {
namespace {

void unbin(Labels& labels, std::size_t item, std::uint8_t reason) {
    labels.groups[item] = Labels::kNone;
    labels.reasons[item] = reason;
}

struct Likeliest final : Stage {
    InputList<Matrix> points{this, "points", "The items' features: a matrix for each kind."};
    InputList<Matrix> means{this, "means", "For each kind, the bins' means."};
    InputList<Matrix> variances{this, "variances", "For each kind, the bins' variances."};
    OptionalInput<Labels> among{this, "among", "The items to assign. The others keep the reason given here."};
    Param<double> min_confidence{
        this, "min_confidence", "Items whose bin is less certain stay unbinned.", {.value = 0, .min = 0, .max = 1}};
    Output<Labels> bins{this, "bins", "Each item's bin, with a confidence and a reason."};

    void run(Context& context) override {
        Labels labels = likeliest(checked_views());
        if (labels.group_count() == 0) {
            context.warn(
                "no bin was found: the reads form no cluster that is large enough. Sequence more, or lower "
                "the least size of a cluster");
        }
        const std::uint8_t unsure = labels.reason_code("low confidence");
        for (std::size_t item = 0; item < labels.size(); ++item) {
            if (among && among->groups[item] == Labels::kNone) {
                unbin(labels, item, labels.reason_code(among->reason(item)));
                labels.confidence[item] = Matrix::kMissing;
            } else if (labels.confidence[item] < *min_confidence) {
                unbin(labels, item, unsure);
            }
        }
        bins.set(std::move(labels));
    }

    std::vector<View> checked_views() const {
        const auto all_points = points.get(), all_means = means.get(), all_variances = variances.get();
        if (all_points.empty() || all_means.size() != all_points.size() || all_variances.size() != all_points.size()) {
            throw UsageError("'points', 'means' and 'variances' must list equally many matrices, at least one");
        }
        std::vector<View> views;
        for (std::size_t i = 0; i < all_points.size(); ++i) {
            const View& view = views.emplace_back(View{all_points[i], all_means[i], all_variances[i]});
            require_rows("points", view.points->rows, among ? among->size() : all_points[0]->rows);
            require_rows("means", view.means->rows, all_means[0]->rows);
            require_rows("variances", view.variances->rows, view.means->rows);
            if (view.means->columns != view.points->columns || view.variances->columns != view.points->columns) {
                throw UsageError("entry {} of 'points', 'means' and 'variances' must have the same columns", i + 1);
            }
            if (std::ranges::any_of(view.variances->values, [](float variance) { return variance <= 0; })) {
                throw InputError("entry {} of 'variances' holds a value that is not positive", i + 1);
            }
        }
        return views;
    }
};

struct DropSmall final : Stage {
    Input<Labels> bins{this, "bins", "Binning to filter."};
    Param<std::uint32_t> min_size{this, "min_size", "Fewest members that a bin may have.", {.value = 25}};
    Output<Labels> kept{this, "bins", "The binning without its small bins."};

    void run(Context&) override {
        Labels labels = *bins;
        const std::uint8_t too_small = labels.reason_code("bin too small");
        for (const auto& members : bins->members()) {
            if (members.size() >= *min_size) continue;
            for (const std::uint32_t item : members) unbin(labels, item, too_small);
        }
        labels.drop_empty_groups();
        kept.set(std::move(labels));
    }
};

}  // namespace
}  // namespace magloom::assign

MAGLOOM_PLUGIN("assign", MAGLOOM_VERSION, plugin) {
    plugin.stage<magloom::assign::Likeliest>("likeliest",
                                             "Puts each item into the bin whose Gaussian models fit it best.");
    plugin.stage<magloom::assign::DropSmall>("drop-small", "Drops the bins that have too few members.");
}
