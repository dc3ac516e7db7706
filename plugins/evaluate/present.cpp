#include "present.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "magloom/io/line_reader.hpp"

namespace magloom::evaluate {
namespace {

constexpr std::array<std::pair<const char*, double Metrics::*>, 5> kMetrics = {{{"precision", &Metrics::precision},
                                                                                {"recall", &Metrics::recall},
                                                                                {"f1", &Metrics::f1},
                                                                                {"ari", &Metrics::ari},
                                                                                {"binned", &Metrics::binned}}};

std::string name_of(const Labels& labels, std::size_t group) {
    const bool named = group < labels.names.size() && !labels.names[group].empty();
    return named ? labels.names[group] : std::to_string(group + 1);
}

std::string two_places(double value) { return fmt::format("{:.2f}", value); }

}  // namespace

ReportSection overall_section(const Scores& scores) {
    ReportSection section{"Scores against the truth",
                          fmt::format("{} of {} genomes recovered (at least 90% complete and 95% pure) in {} bins.",
                                      scores.recovered, scores.genomes, scores.bins.size()),
                          {"percent", "precision", "recall", "F1", "ARI", "binned"}};
    const auto add_row = [&](const char* unit, const Metrics& metrics) {
        auto& row = section.rows.emplace_back(1, unit);
        for (const auto& [key, member] : kMetrics) row.push_back(two_places(metrics.*member));
    };
    add_row("by sequence", scores.by_sequence);
    if (scores.by_base) add_row("by base", *scores.by_base);
    return section;
}

ReportSection bins_section(const Scores& scores, const Labels& bins, const Labels& genomes) {
    ReportSection section{"Bins against the truth",
                          fmt::format("Purity and completeness are percentages of the {} of known origin.",
                                      scores.by_base ? "bases" : "sequences"),
                          {"bin", "genome", "sequences", "bases", "purity", "completeness"}};
    for (const BinScore& bin : scores.bins) {
        section.rows.push_back({name_of(bins, bin.bin), name_of(genomes, bin.genome), std::to_string(bin.sequences),
                                scores.by_base ? std::to_string(bin.bases) : "-", two_places(bin.purity),
                                two_places(bin.completeness)});
    }
    return section;
}

std::string as_text(const ReportSection& section) {
    std::vector<std::vector<std::string>> rows = {section.columns};
    rows.append_range(section.rows);
    std::vector<std::size_t> widths(section.columns.size());
    for (auto& row : rows) {
        for (std::size_t i = 0; i < widths.size(); ++i) {
            row[i] = excerpt(row[i]);
            widths[i] = std::max(widths[i], row[i].size());
        }
    }
    std::string text;
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < widths.size(); ++i) {
            text += row[i] + (i + 1 < widths.size() ? std::string(widths[i] - row[i].size() + 2, ' ') : "\n");
        }
    }
    return text + section.text + "\n";
}

std::string as_json(const Scores& scores, const Labels& bins, const Labels& genomes) {
    using Json = nlohmann::ordered_json;
    Json json;
    for (const auto& [key, member] : kMetrics) json[key] = scores.by_sequence.*member;
    for (const auto& [key, member] : kMetrics) {
        json[key + std::string("_bp")] = scores.by_base ? Json(*scores.by_base.*member) : Json();
    }
    json["bins"] = scores.bins.size();
    json["genomes"] = scores.genomes;
    json["recovered"] = scores.recovered;
    Json& rows = json["per_bin"] = Json::array();
    for (const BinScore& bin : scores.bins) {
        rows.push_back({{"bin", name_of(bins, bin.bin)},
                        {"genome", name_of(genomes, bin.genome)},
                        {"sequences", bin.sequences},
                        {"bases", scores.by_base ? Json(bin.bases) : Json()},
                        {"purity", bin.purity},
                        {"completeness", bin.completeness}});
    }
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace magloom::evaluate
