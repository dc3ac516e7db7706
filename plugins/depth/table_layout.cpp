#include "table_layout.hpp"

#include <algorithm>
#include <cctype>
#include <set>

namespace magloom::depth {
namespace {

/// A table's depths are its columns of the first of these kinds that it has.
enum class Kind { mean, trimmed_mean, plain, total, other };

struct Title {
    Kind kind;
    std::string_view sample;
};

Title read_title(std::string_view title) {
    std::string lower(title);
    std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
    // CoverM's titles are a sample, a space and a measure; R turns the spaces into dots.
    std::ranges::replace(lower, '.', ' ');
    const auto sample_before = [&](std::string_view measure) -> std::optional<std::string_view> {
        if (lower == measure) return "";
        if (!lower.ends_with(measure)) return std::nullopt;
        const std::size_t gap = lower.size() - measure.size() - 1;
        if (lower[gap] != ' ' && lower[gap] != '-' && lower[gap] != '_') return std::nullopt;
        return title.substr(0, gap);
    };

    constexpr std::string_view kConcoctMean = "cov_mean_sample_";
    if (lower.starts_with(kConcoctMean)) return {Kind::mean, title.substr(kConcoctMean.size())};
    if (lower == "meandepth" || lower == "avg_fold") return {Kind::mean, ""};
    if (const auto sample = sample_before("trimmed mean")) return {Kind::trimmed_mean, *sample};
    if (const auto sample = sample_before("mean")) return {Kind::mean, *sample};
    for (const char* measure : {"var", "variance", "length", "covered bases", "covered fraction", "read count",
                                "reads per base", "rpkm", "tpm"}) {
        if (sample_before(measure)) return {Kind::other, ""};
    }
    if (lower.empty() || lower == "gc") return {Kind::other, ""};
    const bool names_no_sample = lower == "depth" || lower == "coverage" || lower == "abundance";
    return {Kind::plain, names_no_sample ? "" : title};
}

/// MetaBAT's "gut.bam" is told by the "gut.bam-var" that goes with it, whatever else the name may look like.
std::set<std::string_view> samples_with_variance(const TableReader& table) {
    std::set<std::string_view> samples;
    for (std::size_t column = 0; column < table.size(); ++column) {
        const std::string_view title = table[column];
        if (title.ends_with("-var")) samples.insert(title.substr(0, title.rfind('-')));
    }
    return samples;
}

void choose_titled_columns(const TableReader& table, TableLayout& layout) {
    const std::set<std::string_view> metabat_samples = samples_with_variance(table);
    const auto total = table.find({"totalavgdepth"});
    for (const Kind kind : {Kind::mean, Kind::trimmed_mean, Kind::plain, Kind::total}) {
        for (std::size_t column = 0; column < table.size(); ++column) {
            Title title = column == total ? Title{Kind::total, ""} : read_title(table[column]);
            if (metabat_samples.contains(table[column])) title = {Kind::mean, table[column]};
            if (column == layout.name || column == layout.length || title.kind != kind) continue;
            layout.depths.push_back(column);
            layout.samples.emplace_back(title.sample);
        }
        if (!layout.depths.empty()) return;
    }
}

}  // namespace

TableLayout find_layout(const TableReader& table, const NameJoiner& contigs, const std::string& label) {
    TableLayout layout;
    layout.width = table.size();
    const auto name = table.find({"contigname", "contig", "contigid", "contigs", "rname", "name", "sequence", "id"});
    bool has_words = table[0].empty();
    for (std::size_t column = 1; column < table.size(); ++column) has_words |= !table.try_number(column);
    layout.has_header = !contigs.find(table[0]) && (name || has_words || table.is_marked_header());

    if (layout.has_header) {
        layout.name = name.value_or(0);
        layout.length = table.find({"contiglen", "length", "contiglength", "len"});
        if (table.find({"sample"}) == 0 && layout.name == 1) {
            table.fail(
                "there is a row for each sample and contig; give a column for each sample (CoverM: "
                "--output-format dense)");
        }
        choose_titled_columns(table, layout);
    } else {
        for (std::size_t column = 1; column < table.size(); ++column) layout.depths.push_back(column);
        layout.samples.resize(layout.depths.size());
    }
    if (layout.depths.empty()) table.fail("no column holds mean depths, which should follow the contig's name");
    for (std::size_t i = 0; i < layout.samples.size(); ++i) {
        if (!layout.samples[i].empty()) continue;
        layout.samples[i] = layout.samples.size() == 1 ? label : fmt::format("{}_{}", label, i + 1);
    }
    return layout;
}

}  // namespace magloom::depth
