#include "tally.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>

#include "magloom/parallel.hpp"

namespace magloom::depth {
namespace {

void set_column(Matrix& matrix, std::size_t column, const std::vector<float>& values, const SampleTally& tally) {
    if (matrix.columns == 0) return;
    for (std::size_t row = 0; row < matrix.rows; ++row) matrix(row, column) = values[row];
    for (const auto row : tally.absent_contigs) matrix(row, column) = Matrix::kMissing;
}

Graph as_graph(std::size_t contig_count, const std::vector<Link>& links) {
    std::vector<Edge> edges;
    edges.reserve(links.size());
    for (const Link& link : links)
        edges.push_back({link.contigs[0], link.contigs[1], static_cast<float>(link.fragments)});
    Graph graph = Graph::from_edges(contig_count, edges);
    graph.name = "read links";
    return graph;
}

}  // namespace

SampleTally::SampleTally(const Items& contigs, const TallySettings& settings) {
    if (settings.means || settings.variances) coverage.emplace(contigs.lengths, settings.room);
    if (settings.links || settings.pairs) bridges.emplace(contigs.lengths, settings.room);
}

Measurements measure_samples(const Items& contigs, const std::vector<std::string>& names, const TallySettings& settings,
                             const std::function<void(std::size_t, SampleTally&)>& fill) {
    Measurements result;
    const auto table = [&](bool wanted) {
        Matrix matrix(contigs.size(), wanted ? names.size() : 0);
        if (wanted) matrix.column_names = names;
        return matrix;
    };
    result.means = table(settings.means);
    result.variances = table(settings.variances);
    result.samples.resize(names.size());
    std::vector<std::vector<MatePair>> pairs(names.size());
    std::vector<Link> links;
    std::mutex links_mutex;

    parallel_for(names.size(), [&](std::size_t sample) {
        SampleTally tally(contigs, settings);
        fill(sample, tally);
        const LibraryProfile& profile = tally.profile;
        const Inserts inserts = profile.inserts();
        DivergenceLimits limits = profile.limits();
        if (settings.min_identity) limits.fill(std::lround((1 - *settings.min_identity) * kMaxDivergence));
        if (tally.coverage) {
            const Moments moments = tally.coverage->moments(limits);
            set_column(result.means, sample, moments.means, tally);
            set_column(result.variances, sample, moments.variances, tally);
        }
        if (tally.bridges && settings.pairs) pairs[sample] = tally.bridges->mate_pairs();
        if (tally.bridges && settings.links) {
            const std::vector<Link> own = tally.bridges->links(inserts, limits);
            const std::scoped_lock lock(links_mutex);
            add_links(links, own);
        }
        const double placed = static_cast<double>(tally.placed_reads) / std::max(1.0, static_cast<double>(tally.reads));
        result.samples[sample] = {names[sample], tally.reads, placed, profile.summarise(limits), inserts.median};
    });

    blank_incomplete_rows(result.means);
    blank_incomplete_rows(result.variances);
    result.links = as_graph(contigs.size(), links);
    result.pairs.contig_count = contigs.size();
    for (std::uint32_t sample = 0; sample < names.size(); ++sample) {
        result.pairs.insert_sizes.push_back(result.samples[sample].insert_size);
        for (MatePair pair : std::exchange(pairs[sample], {})) {
            pair.library = sample;
            result.pairs.pairs.push_back(pair);
        }
    }
    return result;
}

void blank_incomplete_rows(Matrix& matrix) {
    for (std::size_t index = 0; index < matrix.rows; ++index) {
        const std::span<float> row = matrix.row(index);
        if (std::ranges::any_of(row, [](float value) { return std::isnan(value); })) {
            std::ranges::fill(row, Matrix::kMissing);
        }
    }
}

}  // namespace magloom::depth
