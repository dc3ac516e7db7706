#include "page.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "figures.hpp"
#include "findings.hpp"

namespace magloom::report {
namespace {

using nlohmann::json;
using namespace std::string_view_literals;

constexpr std::string_view kPage =
#include "page.inc"
    ;
constexpr std::string_view kDataSlot = "\"the run's data\"";

// These keep the page below 5 MB and quick to open. The page says where it leaves something out.
constexpr std::size_t kMostBins = 2'000;
constexpr std::size_t kMostSampleDepths = 50'000;
constexpr std::size_t kMostSectionCells = 20'000;
constexpr std::size_t kMostFigures = 6;

/// Four significant digits, which is all that a plot or a table shows. NaN becomes null.
double rounded(double value) {
    if (value == 0 || !std::isfinite(value)) return value;
    const double scale = std::pow(10.0, std::max(0.0, 3 - std::floor(std::log10(std::abs(value)))));
    return std::round(value * scale) / scale;
}

std::string shortened(const std::string& text, std::size_t most = 200) {
    return text.size() <= most ? text : text.substr(0, most) + "...";
}

json amount_json(std::string_view label, const Amount& amount) { return {label, amount.sequences, amount.bases}; }

json bins_json(const Run& run) {
    json bins = json::array();
    for (std::size_t bin = 0; bin < std::min(run.summaries.size(), kMostBins); ++bin) {
        const BinSummary& summary = run.summaries[bin];
        json depths = json::array();
        if ((bin + 1) * summary.sample_depths.size() <= kMostSampleDepths) {
            for (const double depth : summary.sample_depths) depths.push_back(rounded(depth));
        }
        bins.push_back({{"name", shortened(run.bins.names[bin])},
                        {"sequences", summary.sequences},
                        {"bases", summary.bases},
                        {"n50", summary.n50},
                        {"gc", rounded(100 * summary.gc)},
                        {"depth", rounded(summary.depth)},
                        {"genome", rounded(summary.genome_size)},
                        {"depths", std::move(depths)}});
    }
    return bins;
}

json figure_json(const Figure& figure, const Labels& bins) {
    json dots = json::array();
    for (const Figure::Dot& dot : figure.dots) {
        dots.push_back({dot.panel, bins.groups.at(dot.item), rounded(dot.x), rounded(dot.y)});
    }
    return {{"title", figure.title},
            {"xLabel", figure.x_label},
            {"yLabel", figure.y_label},
            {"logY", figure.log_y},
            {"dots", std::move(dots)}};
}

json sections_json(const Run& run) {
    json sections = json::array();
    std::size_t cells = 0;
    for (const StepRecord& step : run.history) {
        for (const ReportSection& section : step.sections) {
            json rows = json::array();
            for (const auto& row : section.rows) {
                // The first rows of a table are shown even after earlier tables have used up the room.
                if (cells + row.size() > kMostSectionCells && rows.size() >= 10) break;
                json& shown = rows.emplace_back(json::array());
                for (const std::string& cell : row) {
                    // A long cell counts as several, at the six bytes that an escaped letter may take.
                    cells += 1 + shown.emplace_back(shortened(cell)).get_ref<const std::string&>().size() / 12;
                }
            }
            sections.push_back({{"step", step.id},
                                {"isScore", step.stage.starts_with("evaluate.")},
                                {"title", section.title},
                                {"text", shortened(section.text, 10'000)},
                                {"columns", section.columns},
                                {"omitted", section.rows.size() - rows.size()},
                                {"rows", std::move(rows)}});
        }
    }
    return sections;
}

json run_json(const Run& run, std::string_view version) {
    json data = {{"version", version},
                 {"unit", run.items.assembled ? "contigs" : "reads"},
                 {"sequences", run.items.size()},
                 {"bases", run.items.total_length()},
                 {"binCount", run.summaries.size()},
                 {"bins", bins_json(run)},
                 {"sections", sections_json(run)}};
    for (const char* list : {"findings", "unbinned", "figures", "samples", "steps"}) data[list] = json::array();
    for (const Finding& finding : findings(run)) {
        data["findings"].push_back(
            {{"observation", finding.observation}, {"advice", shortened(finding.advice, 2'000)}});
    }
    for (const auto& [reason, amount] : unbinned_by_reason(run))
        data["unbinned"].push_back(amount_json(reason, amount));
    data["figures"].push_back(figure_json(gc_figure(run), run.bins));
    for (std::size_t i = 0; i < std::min(run.figures.size(), kMostFigures); ++i) {
        data["figures"].push_back(figure_json(*run.figures[i], run.bins));
    }
    for (std::size_t sample = 0; run.depth && sample < run.depth->columns; ++sample) {
        data["samples"].push_back(shortened(run.depth->column_name(sample)));
    }
    for (const StepRecord& step : run.history) {
        data["steps"].push_back(
            {step.id, step.stage, rounded(step.seconds), rounded(step.cpu_seconds), step.peak_bytes});
    }
    if (run.changes) {
        const Changes& changed = *run.changes;
        data["changes"] = {amount_json("Stayed in their bin", changed.kept), amount_json("Newly binned", changed.added),
                           amount_json("Moved to another bin", changed.moved),
                           amount_json("Taken out of their bin", changed.removed)};
        for (std::size_t bin = 0; bin < data["bins"].size(); ++bin) data["bins"][bin]["gained"] = changed.gained[bin];
    }
    return data;
}

}  // namespace

std::string render_page(const Run& run, std::string_view version) {
    const std::size_t slot = kPage.find(kDataSlot);
    std::string page(kPage.substr(0, slot));
    // Names need not be UTF-8, and a "<" in one could end the script element.
    for (const char letter : run_json(run, version).dump(-1, ' ', false, json::error_handler_t::replace)) {
        if (letter == '<') {
            page += "\\u003c";
        } else {
            page += letter;
        }
    }
    return page.append(kPage.substr(slot + kDataSlot.size()));
}

}  // namespace magloom::report
