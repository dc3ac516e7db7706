#include "figures.hpp"
#include "findings.hpp"
#include "magloom/io/output_file.hpp"
#include "magloom/plugin.hpp"
#include "page.hpp"

namespace magloom::report {
namespace {

struct Map final : Stage {
    Input<Matrix> points{this, "points", "A place for some of the sequences, in the first two columns."};
    OptionalInput<Labels> panels{this, "panels", "Groups to draw apart, for a map that was made 'per' them."};
    Param<std::string> title{this, "title", "The figure's heading.", {.value = "Map"}};
    Output<Figure> figure{this, "figure", "For the 'figures' of report.write."};

    void run(Context&) override {
        if (points->columns == 1) throw UsageError("a map needs two columns, not one");
        if (panels) require_rows("panels", panels->size(), points->rows);
        Figure drawn = map_figure(*points, panels.get());
        drawn.title = *title;
        figure.set(std::move(drawn));
    }
};

struct Write final : Stage {
    Input<Items> items{this, "items", "The sequences."};
    Input<Labels> bins{this, "bins", "The named bins."};
    OptionalInput<Labels> previous{this, "previous", "The binning that was refined."};
    OptionalInput<Matrix> depth{this, "depth", "Each sequence's depth, in a column for each sample."};
    InputList<Figure> figures{this, "figures", "Up to six more plots, from report.map."};
    ResultFile page{this, "report.html", "One page that works offline."};

    void run(Context& context) override {
        if (bins->names.size() != bins->group_count()) throw UsageError("input 'bins' must come from results.name");
        require_rows("bins", bins->size(), items->size());
        if (previous) require_rows("previous", previous->size(), items->size());
        const Run finished{*items,
                           *bins,
                           previous ? std::optional(changes(*items, *previous, *bins)) : std::nullopt,
                           depth.get(),
                           summarize_bins(*items, *bins, depth.get()),
                           figures.get(),
                           context.history()};
        write_file(page.path(), render_page(finished, MAGLOOM_VERSION));
    }
};

}  // namespace
}  // namespace magloom::report

MAGLOOM_PLUGIN("report", MAGLOOM_VERSION, plugin) {
    plugin.stage<magloom::report::Map>("map", "Turns a two-column matrix into a figure for the report.");
    plugin.stage<magloom::report::Write>("write", "Writes report.html from the bins and what earlier steps recorded.");
}
