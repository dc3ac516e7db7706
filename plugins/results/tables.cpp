#include "tables.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "magloom/io/output_file.hpp"
#include "magloom/io/parallel_text.hpp"

namespace magloom::results {
namespace {

constexpr std::string_view kUnbinned = "unbinned";
constexpr std::string_view kUnknown = "NA";

void write_pairs(const std::string& path, std::string_view header, const Items& items, const Labels& bins) {
    write_rows(path, header, items.size(), [&](std::size_t item, std::string& text) {
        if (bins.groups[item] == Labels::kNone) return;
        text.append(items.names[item]).append("\t").append(bins.name_of(item)).append("\n");
    });
}

std::string_view shown_bin(const Labels& bins, std::size_t item) {
    return bins.groups[item] == Labels::kNone ? kUnbinned : bins.name_of(item);
}

std::string_view shown_reason(const Labels& bins, std::size_t item) {
    if (!bins.reason(item).empty()) return bins.reason(item);
    return bins.groups[item] == Labels::kNone ? "fits no bin" : "assigned";
}

std::string shown_number(double number, int decimals) {
    return std::isnan(number) ? std::string(kUnknown) : fmt::format("{:.{}f}", number, decimals);
}

std::string summary_cells(const std::string& name, const BinSummary& bin) {
    return fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}", name, bin.sequences, bin.bases, bin.n50,
                       shown_number(100 * bin.gc, 2), shown_number(bin.depth, 2), shown_number(bin.genome_size, 0));
}

}  // namespace

void write_membership(const std::string& path, const Items& items, const Labels& bins) {
    write_pairs(path, "", items, bins);
}

void write_cami(const std::string& path, const Items& items, const Labels& bins, const std::string& sample) {
    write_pairs(path, fmt::format("@Version:0.9.1\n@SampleID:{}\n\n@@SEQUENCEID\tBINID\n", sample), items, bins);
}

void write_assignments(const std::string& path, const Items& items, const Labels& bins, const Labels* previous) {
    constexpr int kSteps = 1000;
    std::vector<std::string> probabilities;  // Formatting a float for each line would take most of the time.
    for (int step = 0; step <= kSteps; ++step) probabilities.push_back(shown_number(1.0 * step / kSteps, 3));

    const auto* const header = "name\tlength\tbin\tconfidence\tprevious_bin\treason\n";
    write_rows(path, header, items.size(), [&](std::size_t item, std::string& text) {
        const float confidence = bins.confidence.empty() ? NAN : std::clamp(bins.confidence[item], 0.0F, 1.0F);
        fmt::format_to(std::back_inserter(text), FMT_COMPILE("{}\t{}\t{}\t{}\t{}\t{}\n"), items.names[item],
                       items.lengths[item], shown_bin(bins, item),
                       std::isnan(confidence) ? kUnknown : probabilities[std::lround(confidence * kSteps)],
                       previous ? shown_bin(*previous, item) : kUnknown, shown_reason(bins, item));
    });
}

void write_summary(const std::string& path, const Labels& bins, const std::vector<BinSummary>& summaries,
                   const std::vector<std::string>& sample_names) {
    OutputFile file(path);
    file.write("bin\tsequences\tbases\tn50\tgc\tdepth\tgenome_size");
    for (const std::string& sample : sample_names) file.print("\tdepth_{}", sample);
    for (std::size_t bin = 0; bin < summaries.size(); ++bin) {
        file.print("\n{}", summary_cells(bins.names[bin], summaries[bin]));
        for (std::size_t i = 0; i < sample_names.size(); ++i)
            file.print("\t{}", shown_number(summaries[bin].sample_depths[i], 2));
    }
    file.write("\n");
    file.close();
}

void write_multiqc(const std::string& path, const Labels& bins, const std::vector<BinSummary>& summaries) {
    OutputFile file(path);
    file.write(
        "# id: 'magloom'\n# section_name: 'magloom bins'\n# plot_type: 'table'\n"
        "# description: 'The genome bins that magloom found.'\n"
        "# pconfig: {id: 'magloom_bins', col1_header: 'Bin', format: '{:,.0f}'}\n"
        "# headers: {'Sequences': {placement: 1}, 'Bases': {placement: 2}, 'N50': {placement: 3},\n"
        "#   'GC %': {placement: 4, format: '{:.1f}'}, 'Depth': {placement: 5, format: '{:,.1f}'}, 'Genome size': {}}\n"
        "Bin\tSequences\tBases\tN50\tGC %\tDepth\tGenome size\n");
    for (std::size_t bin = 0; bin < summaries.size(); ++bin)
        file.print("{}\n", summary_cells(bins.names[bin], summaries[bin]));
    file.close();
}

std::string tally_reasons(const Labels& bins) {
    std::map<std::string_view, std::size_t> counts;
    for (std::size_t item = 0; item < bins.size(); ++item) ++counts[shown_reason(bins, item)];
    std::string text;
    for (const auto& [reason, count] : counts) text += fmt::format("{}{}: {}", text.empty() ? "" : "; ", reason, count);
    return text;
}

}  // namespace magloom::results
