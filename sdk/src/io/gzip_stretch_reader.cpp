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
/// The first rounds are short, until the file's nature is known.
constexpr std::size_t kFirstStretchBytes = std::size_t{1} << 20;
constexpr std::size_t kGrowth = 4;
constexpr std::size_t kLongestTrialBytes = std::size_t{16} << 20;
/// Inflating all twice costs 2.5 times the work, which fewer threads would better spend on using the text.
constexpr std::size_t kThreadsToInflateTwice = 4;

}  // namespace

GzipStretchReader::GzipStretchReader(ReadAt read_at, std::uint64_t file_size, std::size_t stretch_bytes,
                                     std::function<std::size_t()> own_threads)
    : read_at_(std::move(read_at)),
      file_size_(file_size),
      stretch_bytes_(stretch_bytes),
      own_threads_(std::move(own_threads)),
      rest_({.bit = 0, .window = std::string(GzipInflater::kWindowBytes, 0), .member = {}}) {}

/// In long reads, copies from a window die out within megabytes. In short reads, the start of the names is copied from
/// one to the next for ever.
std::size_t GzipStretchReader::count_stretches() const {
    const std::size_t threads = own_threads_();
    const bool copies_die_out = twin_bytes_ < blind_bytes_ / 10 * 9;
    if (copies_die_out) return std::max<std::size_t>(1, threads);
    const bool has_tried_enough = planned_bytes_ >= std::min(stretch_bytes_, kLongestTrialBytes);
    return threads < (has_tried_enough ? kThreadsToInflateTwice : 2) ? 0 : threads;
}

/// The bits at which the round's stretches start, and the one at which the last ends.
std::vector<std::uint64_t> GzipStretchReader::guess_seams() const {
    // Rounds of equal size leave no thread idle in the last.
    const std::uint64_t start = rest_.bit / 8;
    const auto left = static_cast<double>(file_size_ - start);
    const auto stretches = static_cast<double>(stretches_.size());
    const double rounds = std::ceil(left * expansion_ / stretches / static_cast<double>(planned_bytes_));
    const auto stride = static_cast<std::uint64_t>(std::ceil(left / rounds / stretches));
    std::vector<std::optional<std::uint64_t>> guesses(stretches_.size());
    // The first stretch knows its window, so it has time for as much more as the others inflate twice.
    const auto twice = static_cast<double>(stretches_.back().twin_size()) / expansion_;
    const std::uint64_t lead = std::min(static_cast<std::uint64_t>(twice), stride) / guesses.size();
    parallel_for(guesses.size(), [&](std::size_t i) {
        guesses[i] = guess_gzip_block(read_at_, start + (i + 1) * stride + (guesses.size() - 1 - i) * lead);
    });
    std::vector<std::uint64_t> seams{rest_.bit};
    for (const auto& guess : guesses) {
        if (guess && *guess > seams.back()) seams.push_back(*guess);
    }
    const bool reaches_end = start + guesses.size() * stride + kGuessReach >= file_size_;
    if (!guesses.back() && reaches_end) seams.push_back(kEndOfFile);
    return seams;
}

std::vector<std::string_view> GzipStretchReader::next_round(std::optional<BookmarkWriter>& writer) {
    const std::size_t count = has_stopped_ ? 0 : count_stretches();
    has_stopped_ = true;  // Unless the whole round is confirmed.
    while (stretches_.size() > count) stretches_.pop_back();
    while (stretches_.size() < count) stretches_.emplace_back(kLeeway * stretch_bytes_);
    if (count == 0) return {};
    planned_bytes_ = std::min(stretch_bytes_, std::max(kFirstStretchBytes, kGrowth * planned_bytes_));

    const std::vector<std::uint64_t> seams = guess_seams();
    std::vector<char> succeeded(seams.size() - 1);
    parallel_for(succeeded.size() + 1, [&](std::size_t i) {
        if (i < succeeded.size()) {
            succeeded[i] = stretches_[i].inflate(read_at_, seams[i], seams[i + 1], i == 0 ? rest_.window : "");
        } else if (writer) {
            writer->save();  // Those of the round before, on the thread that is done first.
        }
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
        blind_bytes_ += i > 0 ? texts.back().size() : 0;
        twin_bytes_ += stretches_[i].twin_size();
        rest_ = {seams[i + 1], std::move(windows[i + 1]), *member};
        if (!writer) continue;
        stretches_[i].leave_bookmarks(*writer);
        writer->end_chapter(std::make_unique<GzipInflater>("", read_at_, rest_)->bookmark());
    }
    has_stopped_ = confirmed < succeeded.size() || rest_.bit == kEndOfFile;
    expansion_ = stretches_[0].expansion();
    return texts;
}

}  // namespace magloom
