#include "composition_view.hpp"

#include <algorithm>
#include <map>

#include "magloom/kmer_tally.hpp"
#include "magloom/parallel.hpp"
#include "magloom/whitening.hpp"
#include "words.hpp"

namespace magloom::contigs {
namespace {

constexpr std::size_t kDimensions = 48;
constexpr std::uint32_t kPieceLength = 4000;
constexpr std::size_t kPieceBudget = 12'000;
/// Longer contigs do not come much closer to their genome's mean.
constexpr float kSaturationLength = 80'000;
/// Large parts of one genome differ about as much as contigs of this length do.
constexpr float kDriftLength = 20'000;

/// The first piece of each contig, and then the total. Contigs are sampled if they would overrun the budget.
std::vector<std::uint32_t> plan_pieces(std::span<const std::uint32_t> lengths, const Grouping& grouping) {
    const auto wanted = [&](std::size_t contig) -> std::uint32_t {
        if (lengths[contig] < kAnchorLength) return 0;
        return std::max(grouping[contig] == kNone ? 2U : 1U, lengths[contig] / kPieceLength);
    };
    double total = 0;
    for (std::size_t contig = 0; contig < lengths.size(); ++contig) total += wanted(contig);
    const double share = std::min(1.0, kPieceBudget / std::max(total, 1.0));

    std::vector<std::uint32_t> offsets = {0};
    double credit = 0;
    for (std::size_t contig = 0; contig < lengths.size(); ++contig) {
        credit += share * wanted(contig);
        const std::uint32_t affordable = std::min(static_cast<std::uint32_t>(credit), wanted(contig));
        const std::uint32_t taken = affordable >= (grouping[contig] == kNone ? 2U : 1U) ? affordable : 0;
        credit -= taken;
        offsets.push_back(offsets.back() + taken);
    }
    return offsets;
}

/// Without axes if there is no contig to learn from.
Whitening learn_axes(const Reads& sequences, std::span<const std::uint32_t> lengths, const Grouping& grouping) {
    const auto offsets = plan_pieces(lengths, grouping);
    const std::size_t piece_count = offsets.back();
    if (piece_count == 0) return {};

    // Each sampled contig also has a row in no group, so that the axes can show genomes that still share one.
    Grouping groups(piece_count);
    Members whole_rows(lengths.size());
    std::map<std::pair<std::int32_t, std::size_t>, std::int32_t> numbers;
    for (std::size_t contig = 0; contig < lengths.size(); ++contig) {
        if (offsets[contig] == offsets[contig + 1]) continue;
        const std::pair group(grouping[contig], grouping[contig] == kNone ? contig : 0);
        const auto number = numbers.try_emplace(group, static_cast<std::int32_t>(numbers.size())).first->second;
        std::fill(groups.begin() + offsets[contig], groups.begin() + offsets[contig + 1], number);
        if (grouping[contig] == kNone || offsets[contig + 1] - offsets[contig] < 2) continue;
        whole_rows[contig] = static_cast<std::uint32_t>(groups.size());
        groups.push_back(kNone);
    }

    Matrix rows(groups.size(), kWordCount);
    std::vector<float> precisions(groups.size());
    sequences.for_each_batch([&](std::size_t, const PackedBatch& batch) {
        KmerTally tally(kWordLength);
        for (std::size_t i = 0; i < batch.size(); ++i) {
            const std::size_t contig = batch.first + i;
            const auto describe = [&](std::uint32_t row, std::uint32_t begin, std::uint32_t length) {
                precisions[row] =
                    static_cast<float>(root_frequencies(tally.count(batch[i], begin, begin + length), rows.row(row)));
            };
            for (std::uint32_t piece = offsets[contig]; piece < offsets[contig + 1]; ++piece) {
                const std::uint32_t spacing = lengths[contig] / (offsets[contig + 1] - offsets[contig]);
                describe(piece, (piece - offsets[contig]) * spacing, std::min(spacing, 2 * kPieceLength));
            }
            if (whole_rows[contig] != 0) describe(whole_rows[contig], 0, lengths[contig]);
        }
    });

    // The root of a count has a variance of 1/4.
    return learn_whitening(rows, precisions, groups, {kDimensions, 0.25});
}

}  // namespace

void set_composition_view(Features& features, const Reads& sequences, const Grouping& grouping) {
    Matrix points = std::move(features.views[kComposition].means);  // Its memory is used again.
    features.set(kComposition, {}, {});
    const Whitening whitening = learn_axes(sequences, features.lengths, grouping);
    if (whitening.axes.rows == 0) return;
    if (points.rows == 0) points = Matrix(features.size(), kDimensions);
    View view{std::move(points), {}, {.dimensions = kDimensions, .tail = 12}, 1 / kDriftLength};
    Noise noise{.counting = std::vector<float>(features.size(), kUnknown),
                .scale = 1,
                .floor = 1 / kSaturationLength,
                .min_floor = 0.5F / kSaturationLength};
    sequences.for_each_batch([&](std::size_t, const PackedBatch& batch) {
        parallel_chunks(batch.size(), 192, [&](std::size_t begin, std::size_t end) {
            KmerTally tally(kWordLength);
            Matrix roots(end - begin, kWordCount);
            for (std::size_t i = begin; i < end; ++i) {
                const std::uint32_t words = root_frequencies(tally.count(batch[i]), roots.row(i - begin));
                if (words > 0) noise.counting[batch.first + i] = 1 / static_cast<float>(words);
            }
            std::ranges::copy(whitening.apply(roots).values, view.means.row(batch.first + begin).begin());
        });
    });
    features.set(kComposition, std::move(view), std::move(noise));
}

}  // namespace magloom::contigs
