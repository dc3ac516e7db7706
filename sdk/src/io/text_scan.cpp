#include "text_scan.hpp"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/text_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace magloom::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using LetterTag = hn::CappedTag<std::uint8_t, 64>;

HWY_INLINE auto lanes_that_hold(char letter, const char* text) {
    const LetterTag tag;
    return hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(text)) == hn::Set(tag, letter);
}

std::uint64_t count_newlines_with_vectors(std::string_view text) {
    const LetterTag tag;
    std::uint64_t count = 0;
    for (; text.size() >= hn::Lanes(tag); text.remove_prefix(hn::Lanes(tag)))
        count += hn::CountTrue(tag, lanes_that_hold('\n', text.data()));
    return count + std::ranges::count(text, '\n');
}

void split_with_vectors(std::string_view line, char separator, std::vector<std::string_view>& cells) {
    static_assert(std::endian::native == std::endian::little);
    const LetterTag tag;
    std::size_t begin = 0;
    const auto end_cell = [&](std::size_t end) {
        cells.emplace_back(line.data() + begin, end - begin);
        begin = end + 1;
    };
    for (std::size_t first = 0; first + hn::Lanes(tag) <= line.size(); first += hn::Lanes(tag)) {
        std::uint64_t bits = 0;
        hn::StoreMaskBits(tag, lanes_that_hold(separator, line.data() + first), reinterpret_cast<std::uint8_t*>(&bits));
        for (; bits != 0; bits &= bits - 1) end_cell(first + std::countr_zero(bits));
    }
    while (begin <= line.size()) end_cell(std::min(line.size(), line.find(separator, begin)));
}

}  // namespace magloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace magloom {
HWY_EXPORT(count_newlines_with_vectors);
HWY_EXPORT(split_with_vectors);

std::uint64_t count_newlines(std::string_view text) { return HWY_DYNAMIC_DISPATCH(count_newlines_with_vectors)(text); }

void split_at(std::string_view line, char separator, std::vector<std::string_view>& cells) {
    HWY_DYNAMIC_DISPATCH(split_with_vectors)(line, separator, cells);
}

}  // namespace magloom
#endif
