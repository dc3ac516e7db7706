#include "magloom/io/line_reader.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "input_state.hpp"
#include "text_scan.hpp"

namespace magloom {
namespace {

/// Removes and returns the last of some whole lines.
std::string_view take_last_line(std::string_view& lines) {
    lines.remove_suffix(1);
    const std::string_view line = lines.substr(lines.rfind('\n') + 1);
    lines.remove_suffix(line.size());
    return line.ends_with('\r') ? line.substr(0, line.size() - 1) : line;
}

/// The longest start of an unfinished text that makes a part.
std::string_view up_to_last_cut(std::string_view text, LineReader::MayCut may_cut) {
    text = text.substr(0, text.rfind('\n') + 1);
    if (!may_cut || text.empty()) return text;
    for (std::string_view after = take_last_line(text); !text.empty();) {
        const std::string_view part = text;
        const std::string_view before = take_last_line(text);
        if (may_cut(before, std::exchange(after, before))) return part;
    }
    return {};
}

}  // namespace

std::string_view without_bom(std::string_view text) { return text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text; }

std::string excerpt(std::string_view text) {
    constexpr std::size_t kLongest = 80;
    std::string shown;
    for (const char letter : text.substr(0, kLongest)) {
        const auto code = static_cast<unsigned char>(letter);
        shown += code < ' ' || code == 0x7f ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
    }
    return text.size() > kLongest ? shown + "..." : shown;
}

void LineReader::refill() {
    constexpr std::size_t kChunk = std::size_t{1} << 18;
    constexpr std::size_t kLongestLine = std::size_t{1} << 31;
    const std::size_t kept = end_ - begin_;
    if (kept >= kLongestLine) refuse_line(file_.path(), line_number_ + 1, "is longer than 2 GiB");
    if (kept > 0) std::memmove(buffer_.data(), buffer_.data() + begin_, kept);
    buffer_.resize(std::clamp(std::bit_ceil(2 * kept), kChunk, kLongestLine));
    char* const fresh = buffer_.data() + kept;
    const std::size_t count = file_.read(fresh, buffer_.size() - kept);
    if (std::memchr(fresh, 0, count)) {
        throw InputError("{}: is not plain text; if it is UTF-16 or a workbook, save it as UTF-8 text", file_.path());
    }
    begin_ = 0;
    end_ = kept + count;
    exhausted_ = end_ < buffer_.size();
    // A CR that stands alone becomes LF. One at the very end waits, since its LF may be yet to come.
    const std::string_view text(buffer_.data(), end_);
    for (std::size_t at = text.find('\r'); at < end_; at = text.find('\r', at + 1)) {
        if (at + 1 < end_ && text[at + 1] != '\n') buffer_[at] = '\n';
    }
}

bool LineReader::next(std::string_view& line) {
    for (;; refill()) {
        const std::string_view rest(buffer_.data() + begin_, end_ - begin_);
        const std::size_t newline = rest.find('\n');
        if (newline == std::string_view::npos && !exhausted_) continue;
        if (rest.empty()) return false;
        line = rest.substr(0, newline);
        begin_ = std::min(end_, begin_ + line.size() + 1);
        if (line.ends_with('\r')) line.remove_suffix(1);
        if (++line_number_ == 1) line = without_bom(line);
        return true;
    }
}

void LineReader::put_back(std::string_view line) {
    begin_ = line.data() - buffer_.data();
    --line_number_;
}

LineReader LineReader::empty_part() const {
    auto state = std::make_unique<InputFile::State>();
    state->path = file_.path();
    LineReader part{InputFile(std::move(state))};
    part.exhausted_ = true;
    return part;
}

bool LineReader::move_lines_to(LineReader& part, MayCut may_cut) {
    std::string_view lines;
    for (;; refill()) {
        const std::string_view rest(buffer_.data() + begin_, end_ - begin_);
        lines = exhausted_ ? rest : up_to_last_cut(rest, may_cut);
        if (exhausted_ || !lines.empty()) break;
    }
    // The buffers trade places, so only what follows the cut is copied.
    part.buffer_.swap(buffer_);
    part.begin_ = std::exchange(begin_, 0);
    part.end_ = part.begin_ + lines.size();
    end_ -= part.end_;
    if (buffer_.size() < end_) buffer_.resize(end_);
    std::copy_n(part.buffer_.data() + part.end_, end_, buffer_.data());
    part.line_number_ = line_number_;
    line_number_ += count_newlines(lines) + (lines.empty() || lines.ends_with('\n') ? 0 : 1);
    return !lines.empty();
}

bool LineReader::next_part(std::optional<LineReader>& part, MayCut may_cut) {
    if (!part) part.emplace(empty_part());
    return move_lines_to(*part, may_cut);
}

}  // namespace magloom
