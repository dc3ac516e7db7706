#include "summary.hpp"

namespace magloom::depth {
namespace {

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

}  // namespace

void report_samples(const std::string& title, std::span<const SampleSummary> samples, Context& context) {
    ReportSection section{
        title,
        "Reads count towards depth if they reach the identity limit, which follows their error rate.",
        {"sample", "reads", "placed", "median identity", "identity limit", "bases kept", "insert size"}};
    bool any_fits = false;
    for (const SampleSummary& sample : samples) {
        const std::string insert_size = sample.insert_size == 0 ? "unknown" : std::to_string(sample.insert_size);
        section.rows.push_back({sample.name, std::to_string(sample.reads), percent(sample.placed_share),
                                percent(sample.filter.median_identity), percent(sample.filter.min_identity),
                                percent(sample.filter.kept_share), insert_size});
        context.info("{}: {} reads, {} placed, identity limit {}{}", sample.name, sample.reads,
                     percent(sample.placed_share), percent(sample.filter.min_identity),
                     sample.insert_size == 0 ? "" : ", insert size " + insert_size);
        if (sample.placed_share == 0) {
            context.warn("{}: no read lies on the contigs, so its depth is 0 everywhere", sample.name);
        }
        any_fits |= sample.placed_share >= kFittingShare;
    }
    if (!any_fits) context.warn("no sample has 5% of its reads on the contigs; check that the files belong together");
    context.report(std::move(section));
}

void warn_of_missing_rows(const Items& contigs, const Matrix& depths, Context& context) {
    // The binners that write such tables leave out contigs of up to this length.
    constexpr std::uint32_t kShortContig = 2500;
    std::size_t missing = 0;
    std::size_t longest = 0;
    for (std::size_t contig = 0; contig < contigs.size(); ++contig) {
        if (depths.has_row(contig)) continue;
        if (missing++ == 0 || contigs.lengths[contig] > contigs.lengths[longest]) longest = contig;
    }
    if (missing == 0) return;
    context.log(
        contigs.lengths[longest] > kShortContig ? LogLevel::warning : LogLevel::info,
        fmt::format("{} of {} contigs have no depth, as an input does not list them; the longest is {} ({} bases)",
                    missing, contigs.size(), contigs.names[longest], contigs.lengths[longest]));
}

}  // namespace magloom::depth
