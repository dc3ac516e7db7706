#include "fastx_records.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

#include "magloom/error.hpp"
#include "magloom/io/line_reader.hpp"
#include "sequence_formats.hpp"

namespace magloom {
namespace {

constexpr auto kNowhere = std::string_view::npos;

bool is_blank(char letter) { return letter == '\n' || letter == '\r' || letter == ' ' || letter == '\t'; }

std::string_view trim_end(std::string_view text) {
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

/// Joins lines for as long as they have the width and ending of the first, which spares searching each for its end.
/// Returns what is left of `lines`, after moving the rest to `end`. Two short lines may pass for one.
std::string_view join_even_lines(std::string_view lines, char*& end) {
    const std::size_t pitch = lines.find('\n') + 1;
    const std::size_t width = trim_end(lines.substr(0, pitch)).size();
    if (width == 0 || pitch - width > 2) return lines;
    for (; lines.size() >= pitch; lines.remove_prefix(pitch), end += width) {
        if (lines[pitch - 1] != '\n' || !is_blank(lines[width]) || is_blank(lines[width - 1])) break;
        std::memmove(end, lines.data(), width);
    }
    return lines;
}

/// Removes the line endings in place. Knowing the joined size spares a second look at unwrapped text.
std::string_view join_lines(std::string_view lines, std::size_t joined_size = kNowhere) {
    lines = trim_end(lines);
    if (lines.size() == joined_size) return lines;
    char* const begin = const_cast<char*>(lines.data());
    char* end = begin;
    const auto join_any = [&](std::string_view rest) {
        while (!rest.empty()) {
            const std::size_t length = std::min(rest.find('\n'), rest.size());
            const std::string_view line = trim_end(rest.substr(0, length));
            if (end != line.data()) std::memmove(end, line.data(), line.size());
            end += line.size();
            rest.remove_prefix(std::min(rest.size(), length + 1));
        }
    };
    lines = join_even_lines(lines, end);
    if (const std::string_view joined(begin, end); joined.find('\n') != kNowhere) {
        end = begin;
        join_any(joined);
    }
    join_any(lines);
    return {begin, end};
}

class RecordSplitter {
public:
    RecordSplitter(RecordBatch& batch, std::string_view text, bool is_last)
        : batch_(batch), rest_(text), is_last_(is_last) {}

    /// Returns the text of the unfinished record at the end.
    std::string_view split() {
        for (;;) {
            while (!rest_.empty() && is_blank(rest_[0])) rest_.remove_prefix(1);
            const std::string_view start = rest_;
            if (start.empty()) return start;
            const std::size_t record = batch_.records.size();
            const bool is_whole = take_record();
            // Headers and blank lines hold no bases, and need a limit too.
            if (start.size() - (is_whole ? rest_.size() : 0) > 3 * kMaxSequenceLength)
                refuse_record(batch_, record, header_, "takes more than 3 GiB");
            if (!is_whole) return start;
        }
    }

private:
    [[noreturn]] void refuse(std::string_view cause) const {
        refuse_record(batch_, batch_.records.size(), header_, cause);
    }

    std::optional<std::string_view> take_line() {
        const std::size_t newline = rest_.find('\n');
        if (newline == kNowhere && (!is_last_ || rest_.empty())) return std::nullopt;
        const std::string_view line = rest_.substr(0, newline);
        rest_.remove_prefix(std::min(rest_.size(), line.size() + 1));
        return trim_end(line);
    }

    bool take_record() {
        header_ = {};
        const char marker = rest_[0];
        if (marker != '>' && marker != '@') {
            refuse(fmt::format("should start with '>' (FASTA) or '@' (FASTQ), not with '{}'",
                               excerpt(rest_.substr(0, std::min<std::size_t>(20, rest_.find('\n'))))));
        }
        const auto line = take_line();
        if (!line) return false;
        header_ = line->substr(1);
        if (header_.find('\r') != kNowhere) refuse("its lines end in a lone CR; save the file with LF or CRLF");
        if (header_.find('\0') != kNowhere) refuse("is not plain text; save the file as UTF-8");
        return marker == '>' ? take_fasta_body() : take_fastq_body();
    }

    bool take_fasta_body() {
        // A '>' within a line is left in the bases, where packing reports it.
        std::size_t end = rest_.find('>');
        while (end != kNowhere && end > 0 && !is_blank(rest_[end - 1])) end = rest_.find('>', end + 1);
        if (end == kNowhere && !is_last_) {
            limit_bases(0, rest_);
            return false;
        }
        const std::string_view lines = rest_.substr(0, end);
        rest_.remove_prefix(lines.size());
        batch_.records.push_back({header_, join_lines(lines), {}});
        return true;
    }

    // A quality line may start with '@' or '+', so only their number tells where the qualities end.
    bool take_fastq_body() {
        const char* const bases_begin = rest_.data();
        std::size_t base_count = 0;
        std::optional<std::string_view> line;
        while ((line = take_line()) && !line->starts_with('+')) {
            if (line->starts_with('@')) refuse("has no '+' line");
            base_count += line->size();
        }
        limit_bases(base_count, line || rest_.starts_with('+') ? "" : rest_);
        if (!line) return unfinished();
        const std::string_view bases(bases_begin, line->data());
        const char* const qualities_begin = rest_.data();
        std::size_t quality_count = 0;
        while (quality_count < base_count) {
            if (!(line = take_line())) return unfinished();
            if (quality_count + line->size() > base_count) {
                const bool is_next_header = quality_count > 0 && line->starts_with('@');
                refuse(fmt::format("has {} bases but {} qualities", base_count,
                                   quality_count + (is_next_header ? 0 : line->size())));
            }
            quality_count += line->size();
        }
        const std::string_view qualities(qualities_begin, rest_.data());
        batch_.records.push_back({header_, join_lines(bases, base_count), join_lines(qualities, base_count)});
        return true;
    }

    /// Refuses a record that is too long as soon as that shows, since its end may be far off.
    void limit_bases(std::size_t counted, std::string_view lines) const {
        if (counted + lines.size() <= kMaxSequenceLength) return;
        limit_length(batch_, batch_.records.size(), header_,
                     counted + lines.size() - std::ranges::count_if(lines, is_blank));
    }

    bool unfinished() const {
        if (is_last_) refuse("is cut short");
        return false;
    }

    RecordBatch& batch_;
    std::string_view rest_;
    std::string_view header_;
    bool is_last_;
};

}  // namespace

std::string_view split_records(std::string_view text, bool is_last, RecordBatch& batch) {
    return RecordSplitter(batch, text, is_last).split();
}

std::optional<bool> starts_as_fastq(std::string_view text) {
    const auto first = std::ranges::find_if_not(text, is_blank);
    if (first == text.end() || (*first != '@' && *first != '>')) return {};
    return *first == '@';
}

std::size_t guess_record_start(std::string_view text, bool is_fastq) {
    const auto line_after = [&](std::size_t at) { return std::min(text.find('\n', at), text.size() - 1) + 1; };
    const char marker = is_fastq ? '@' : '>';
    for (std::size_t at = text.find(marker, 1); at != kNowhere; at = text.find(marker, line_after(at))) {
        if (text[at - 1] != '\n') continue;
        // Qualities may start with '@' too, but then the next line but one holds bases.
        if (!is_fastq || text.substr(line_after(line_after(at))).starts_with('+')) return at;
    }
    return kNowhere;
}

}  // namespace magloom
