#include <algorithm>
#include <map>
#include <mutex>
#include <ranges>
#include <utility>
#include <vector>

#include "cutter.hpp"
#include "gzip_blocks.hpp"
#include "gzip_bookmarks.hpp"
#include "gzip_span.hpp"

namespace magloom {
namespace {

class GzipText final : public SectionText {
public:
    GzipText(const ReadAt& read_at, const Cut& start, std::uint64_t end)
        : span_(read_at, start.bit, start.window, end), start_(start.bit / 8) {}

    void note_pieces(std::vector<GzipSpan::Piece>& pieces) { pieces_ = &pieces; }
    void leave_bookmarks(std::shared_ptr<BookmarkFile> file, std::size_t section) {
        writer_.emplace(std::move(file), section, span_.bookmark());
    }

    std::size_t read(char* buffer, std::size_t size) override {
        std::size_t filled = 0;
        while (filled < size) {
            const auto piece = span_.read(buffer + filled, std::min(size - filled, BookmarkWriter::kChapterBytes));
            if (!piece) {
                if (writer_) writer_->finish();
                break;
            }
            if (writer_) writer_->note(piece->tally, [&] { return span_.bookmark(); });
            if (pieces_) pieces_->push_back(*piece);
            filled += piece->tally.size;
        }
        return filled;
    }
    std::uint64_t position() const override { return span_.offset() - start_; }

private:
    GzipSpan span_;
    std::uint64_t start_;
    std::vector<GzipSpan::Piece>* pieces_ = nullptr;
    std::optional<BookmarkWriter> writer_;
};

class GzipCutter final : public Cutter {
public:
    GzipCutter(ReadAt read_at, std::optional<std::string> bookmarks)
        : read_at_(std::move(read_at)),
          bookmarks_(bookmarks ? std::make_shared<BookmarkFile>(std::move(*bookmarks)) : nullptr) {}

    /// Goes from block to block after both made-up windows, until nothing that was copied from them is left.
    std::optional<Cut> find_cut(std::uint64_t offset, std::uint64_t reach) const override {
        constexpr std::uint64_t kHopBytes = std::uint64_t{1} << 17;
        const auto first = guess_gzip_block(read_at_, offset);
        if (!first) return {};
        Cut cut{*first, made_up_window(false)};
        for (Cut twin{*first, made_up_window(true)}; cut.window != twin.window;) {
            const auto next = guess_gzip_block(read_at_, cut.bit / 8 + std::min(kHopBytes, reach / 4 + 1));
            if (!next || *next / 8 > offset + reach) return {};
            move(cut, *next);
            move(twin, *next);
        }
        return cut;
    }

    std::unique_ptr<SectionText> peek(const Cut& start) const override {
        return std::make_unique<GzipText>(read_at_, start, kEndOfFile);
    }

    std::unique_ptr<SectionText> open(std::size_t section, const Cut& start, std::uint64_t end) override {
        auto text = std::make_unique<GzipText>(read_at_, start, end);
        if (bookmarks_) text->leave_bookmarks(bookmarks_, section);
        const std::scoped_lock lock(mutex_);
        text->note_pieces(pieces_[section]);
        return text;
    }

    bool confirm() override {
        GzipInflater::Tally member;
        for (const GzipSpan::Piece& piece : pieces_ | std::views::values | std::views::join) {
            if (!piece.continues(member)) return false;
        }
        if (bookmarks_) bookmarks_->close();
        return true;
    }

private:
    void move(Cut& cut, std::uint64_t bit) const {
        constexpr std::size_t kWindow = GzipInflater::kWindowBytes;
        GzipText text(read_at_, cut, bit);
        std::string last = cut.window + std::string(8 * kWindow, 0);
        while (const std::size_t count = text.read(last.data() + kWindow, last.size() - kWindow)) {
            std::shift_left(last.data(), last.data() + kWindow + count, static_cast<std::ptrdiff_t>(count));
        }
        cut = {bit, last.substr(0, kWindow)};
    }

    ReadAt read_at_;
    std::shared_ptr<BookmarkFile> bookmarks_;
    std::mutex mutex_;
    std::map<std::size_t, std::vector<GzipSpan::Piece>> pieces_;  ///< By section.
};

}  // namespace

std::unique_ptr<Cutter> gzip_cutter(ReadAt read_at, std::optional<std::string> bookmarks) {
    return std::make_unique<GzipCutter>(std::move(read_at), std::move(bookmarks));
}

}  // namespace magloom
