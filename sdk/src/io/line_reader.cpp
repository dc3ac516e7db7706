#include "magloom/io/line_reader.hpp"

#include <algorithm>
#include <cstring>

namespace magloom {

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
    if (kept >= kLongestLine) throw InputError("{}, line {}: is longer than 2 GiB", file_.path(), line_number_ + 1);
    if (kept > 0) std::memmove(buffer_.data(), buffer_.data() + begin_, kept);
    buffer_.resize(std::max(kChunk, 2 * kept));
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

}  // namespace magloom
