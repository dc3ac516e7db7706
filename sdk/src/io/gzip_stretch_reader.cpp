#include "gzip_stretch_reader.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "gzip_blocks.hpp"
#include "magloom/parallel.hpp"

namespace magloom {
namespace {

/// A stretch may be this many times as long as planned, since blocks are whole and some text compresses better.
constexpr std::size_t kLeeway = 3;

}  // namespace

GzipStretchReader::GzipStretchReader(GzipInflater::ReadAt read_at, std::uint64_t file_size, double expansion,
                                     std::function<Round()> plan_round)
    : read_at_(std::move(read_at)),
      file_size_(file_size),
      expansion_(expansion),
      plan_round_(std::move(plan_round)),
      rest_({.bit = 0, .window = std::string(GzipInflater::kWindowBytes, 0), .member = {}}) {}

/// The bits at which the round's stretches start, and the one at which the last ends.
std::vector<std::uint64_t> GzipStretchReader::guess_seams(const Round& round) const {
    // Rounds of equal size leave no thread idle in the last.
    const auto left = static_cast<double>(file_size_ - rest_.bit / 8);
    const auto stretches = static_cast<double>(round.stretches);
    const double rounds = std::ceil(left * expansion_ / stretches / static_cast<double>(round.text_bytes));
    const auto stride = static_cast<std::uint64_t>(std::ceil(left / rounds / stretches));
    std::vector<std::optional<std::uint64_t>> guesses(round.stretches);
    // The first stretch knows its window, so it has time for as much more as the others inflate twice.
    const auto twice = static_cast<double>(stretches_.back().twin_size()) / expansion_;
    const std::uint64_t lead = std::min(static_cast<std::uint64_t>(twice), stride) / guesses.size();
    parallel_for(guesses.size(), [&](std::size_t i) {
        guesses[i] = guess_gzip_block(read_at_, rest_.bit / 8 + (i + 1) * stride + (guesses.size() - 1 - i) * lead);
    });
    std::vector<std::uint64_t> seams{rest_.bit};
    for (const auto& guess : guesses) {
        if (guess && *guess > seams.back()) seams.push_back(*guess);
    }
    if (!guesses.back()) seams.push_back(GzipInflater::kEndOfFile);
    return seams;
}

std::vector<std::string_view> GzipStretchReader::next_round(std::optional<BookmarkWriter>& writer) {
    const Round round = std::exchange(has_stopped_, true) ? Round{} : plan_round_();
    while (stretches_.size() > round.stretches) stretches_.pop_back();
    while (stretches_.size() < round.stretches) stretches_.emplace_back(kLeeway * round.text_bytes);
    if (stretches_.empty()) return {};

    const std::vector<std::uint64_t> seams = guess_seams(round);
    std::vector<char> succeeded(seams.size() - 1);
    parallel_for(succeeded.size(), [&](std::size_t i) {
        succeeded[i] = stretches_[i].inflate(read_at_, seams[i], seams[i + 1], i == 0 ? rest_.window : "");
    });

    // A stretch that ends cleanly confirms the start of the next.
    const std::size_t confirmed = std::ranges::find(succeeded, false) - succeeded.begin();
    std::vector<std::string> windows{rest_.window};
    for (std::size_t i = 0; i < confirmed; ++i) windows.push_back(stretches_[i].pass_window(windows.back()));
    parallel_for(confirmed, [&](std::size_t i) { stretches_[i].fill_in(); });

    std::vector<std::string_view> texts;
    for (std::size_t i = 0; i < confirmed; ++i) {
        const auto member = stretches_[i].check(rest_.member);
        if (!member) return texts;
        texts.push_back(stretches_[i].text());
        rest_ = {seams[i + 1], std::move(windows[i + 1]), *member};
        if (!writer) continue;
        stretches_[i].leave_bookmarks(*writer);
        // At the start of a member, the checksum is not yet that of the text before.
        if (member->size > 0) writer->end_chapter(*std::make_unique<GzipInflater>("", read_at_, rest_)->bookmark());
    }
    has_stopped_ = confirmed < succeeded.size() || rest_.bit == GzipInflater::kEndOfFile;
    expansion_ = stretches_[0].expansion();
    return texts;
}

}  // namespace magloom
