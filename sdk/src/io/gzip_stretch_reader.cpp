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

std::optional<std::string_view> GzipStretchReader::next(std::optional<BookmarkWriter>& writer) {
    if (given_ == ready_ && !has_stopped_) inflate_round(writer);
    if (given_ < ready_) return stretches_[given_++].text();
    stretches_.clear();
    return {};
}

/// The bits at which the round's stretches start, and the one at which the last ends.
std::vector<std::uint64_t> GzipStretchReader::guess_seams(const Round& round) const {
    // Rounds of equal size leave no thread idle in the last.
    const auto left = static_cast<double>(file_size_ - rest_.bit / 8);
    const auto stretches = static_cast<double>(round.stretches);
    const double rounds = std::ceil(left * expansion_ / stretches / static_cast<double>(round.text_bytes));
    const auto stride = static_cast<std::uint64_t>(std::ceil(left / rounds / stretches));
    std::vector<std::optional<std::uint64_t>> guesses(round.stretches);
    parallel_for(guesses.size(),
                 [&](std::size_t i) { guesses[i] = guess_gzip_block(read_at_, rest_.bit / 8 + (i + 1) * stride); });
    std::vector<std::uint64_t> seams{rest_.bit};
    for (const auto& guess : guesses) {
        if (guess && *guess > seams.back()) seams.push_back(*guess);
    }
    if (!guesses.back()) seams.push_back(GzipInflater::kEndOfFile);
    return seams;
}

void GzipStretchReader::inflate_round(std::optional<BookmarkWriter>& writer) {
    const Round round = plan_round_();
    given_ = ready_ = 0;
    has_stopped_ = true;
    if (round.stretches == 0) return;
    while (stretches_.size() < round.stretches) stretches_.emplace_back(kLeeway * round.text_bytes);
    stretches_.erase(stretches_.begin() + static_cast<std::ptrdiff_t>(round.stretches), stretches_.end());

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

    for (; ready_ < confirmed; ++ready_) {
        const auto member = stretches_[ready_].check(rest_.member);
        if (!member) return;
        rest_ = {seams[ready_ + 1], std::move(windows[ready_ + 1]), *member};
        if (!writer) continue;
        stretches_[ready_].leave_bookmarks(*writer);
        // At the start of a member, the checksum is not yet that of the text before.
        if (member->size > 0) writer->end_chapter(*std::make_unique<GzipInflater>("", read_at_, rest_)->bookmark());
    }
    has_stopped_ = confirmed < succeeded.size() || rest_.bit == GzipInflater::kEndOfFile;
    expansion_ = stretches_[0].expansion();
}

}  // namespace magloom
