#include "embed.hpp"
#include "magloom/plugin.hpp"

namespace magloom::tsne {
namespace {

/// The exact search for neighbours takes about as long as all the rest at this size, and grows faster.
constexpr std::size_t kMostRows = 250'000;
constexpr std::size_t kMostColumns = 2'080;
constexpr Settings kDefaults;

struct Embed final : Stage {
    Input<Matrix> points{this, "points", "Rows to map. Missing rows stay missing."};
    Param<double> perplexity{this,
                             "perplexity",
                             "Effective number of neighbours of a row; lowered to a third of the rows if need be.",
                             {.value = kDefaults.perplexity, .min = 1, .max = 500}};
    Param<int> early_iterations{this,
                                "early_iterations",
                                "Steps of the first phase, in which clusters form.",
                                {.value = kDefaults.early_iterations, .min = 0, .max = 100'000}};
    Param<float> early_exaggeration{this,
                                    "early_exaggeration",
                                    "Factor on attraction in the first phase.",
                                    {.value = kDefaults.early_exaggeration, .min = 1, .max = 100}};
    Param<int> iterations{this,
                          "iterations",
                          "Steps of the second phase, in which clusters spread out.",
                          {.value = kDefaults.iterations, .min = 0, .max = 100'000}};
    Param<float> exaggeration{this,
                              "exaggeration",
                              "Factor on attraction in the second phase. Above 1, clusters are tighter and gaps wider.",
                              {.value = kDefaults.exaggeration, .min = 1, .max = 100}};
    Param<float> angle{this,
                       "angle",
                       "Barnes-Hut's theta: larger is faster and rougher.",
                       {.value = kDefaults.angle, .min = 0.1, .max = 1}};
    Output<Matrix> map{this, "map", "Two columns, x and y."};

    void run(Context& context) override {
        const auto rows = points->finite_rows();
        if (rows.size() > kMostRows || points->columns > kMostColumns) {
            throw InputError("t-SNE takes at most {} rows of {} columns, not {} of {}: map a sample (sample.draw)",
                             kMostRows, kMostColumns, rows.size(), points->columns);
        }
        const Settings settings{*perplexity, *early_iterations, *early_exaggeration, *iterations, *exaggeration,
                                *angle,      context.seed()};
        context.start_progress("mapping", settings.early_iterations + settings.iterations);
        Matrix mapped = embed(points->select(rows), settings, [&] { context.advance(1); });
        mapped.column_names = {"x", "y"};
        const Piece<Matrix> piece{rows, &mapped};
        map.set(Matrix::stitch(points->rows, {&piece, 1}));
    }
};

}  // namespace
}  // namespace magloom::tsne

MAGLOOM_PLUGIN("tsne", MAGLOOM_VERSION, plugin) {
    plugin.stage<magloom::tsne::Embed>("embed",
                                       "Maps rows onto a plane by Barnes-Hut t-SNE, keeping neighbours close.");
}
