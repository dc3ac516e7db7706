#include <algorithm>
#include <utility>

#include "cutter.hpp"

namespace magloom {
namespace {

class PlainText final : public SectionText {
public:
    PlainText(const ReadAt& read_at, std::uint64_t start_bit, std::uint64_t end_bit)
        : read_at_(read_at), start_(start_bit / 8), size_(end_bit / 8 - start_) {}

    std::size_t read(char* buffer, std::size_t size) override {
        const std::size_t count = read_at_(start_ + position_, buffer, std::min(size, size_ - position_));
        position_ += count;
        return count;
    }
    std::uint64_t position() const override { return position_; }

private:
    const ReadAt& read_at_;
    std::uint64_t start_;
    std::uint64_t size_;
    std::uint64_t position_ = 0;
};

class PlainCutter final : public Cutter {
public:
    explicit PlainCutter(ReadAt read_at) : read_at_(std::move(read_at)) {}

    std::optional<Cut> find_cut(std::uint64_t offset, std::uint64_t) const override { return Cut{8 * offset, {}}; }
    std::unique_ptr<SectionText> peek(const Cut& start) const override {
        return std::make_unique<PlainText>(read_at_, start.bit, kEndOfFile);
    }
    std::unique_ptr<SectionText> open(std::size_t, const Cut& start, std::uint64_t end) override {
        return std::make_unique<PlainText>(read_at_, start.bit, end);
    }
    bool confirm() override { return true; }

private:
    ReadAt read_at_;
};

}  // namespace

std::unique_ptr<Cutter> plain_cutter(ReadAt read_at) { return std::make_unique<PlainCutter>(std::move(read_at)); }

}  // namespace magloom
