#include "magloom/artifacts/labels.hpp"

#include <algorithm>
#include <limits>

#include "magloom/error.hpp"

namespace magloom {

std::size_t Labels::group_count() const { return groups.empty() ? 0 : std::ranges::max(groups) + 1; }

std::vector<std::vector<std::uint32_t>> Labels::members() const {
    std::vector<std::vector<std::uint32_t>> lists(group_count());
    for (std::uint32_t item = 0; item < size(); ++item) {
        if (groups[item] != kNone) lists[groups[item]].push_back(item);
    }
    return lists;
}

std::string_view Labels::name_of(std::size_t item) const {
    const auto group = static_cast<std::size_t>(groups[item]);
    return group < names.size() ? names[group] : std::string_view();
}

void Labels::drop_empty_groups() {
    std::vector<std::int32_t> renumbered(group_count(), kNone);
    for (const auto group : groups) {
        if (group != kNone) renumbered[group] = 0;
    }
    std::vector<std::string> kept_names;
    std::int32_t kept = 0;
    for (std::size_t group = 0; group < renumbered.size(); ++group) {
        if (renumbered[group] == kNone) continue;
        renumbered[group] = kept++;
        if (group < names.size()) kept_names.push_back(std::move(names[group]));
    }
    names = std::move(kept_names);
    for (auto& group : groups) {
        if (group != kNone) group = renumbered[group];
    }
}

std::uint8_t Labels::reason_code(std::string_view text) {
    reasons.resize(size());
    if (reason_texts.empty()) reason_texts.emplace_back();  // Code 0 is "no reason given".
    const std::size_t code = std::ranges::find(reason_texts, text) - reason_texts.begin();
    if (code > UINT8_MAX) throw std::length_error("labels can hold at most 255 different reasons");
    if (code == reason_texts.size()) reason_texts.emplace_back(text);
    return static_cast<std::uint8_t>(code);
}

std::string_view Labels::reason(std::size_t item) const {
    return reasons.empty() ? std::string_view() : reason_texts[reasons[item]];
}

Labels Labels::select(Rows rows) const {
    Labels part;
    part.groups = select_rows(groups, rows);
    part.names = names;
    part.confidence = select_rows(confidence, rows);
    part.reasons = select_rows(reasons, rows);
    part.reason_texts = reason_texts;
    return part;
}

Labels Labels::stitch(std::size_t row_count, std::span<const Piece<Labels>> pieces) {
    Labels whole(row_count);
    std::int32_t first_group = 0;
    for (const auto& [rows, part] : pieces) {
        if (part->size() != rows.size()) {
            throw UsageError("under 'per', a group of {} rows must give as many labels, not {}", rows.size(),
                             part->size());
        }
        std::vector<std::uint8_t> codes;
        for (const auto& text : part->reason_texts) codes.push_back(whole.reason_code(text));
        if (!part->confidence.empty()) whole.confidence.resize(row_count, std::numeric_limits<float>::quiet_NaN());
        for (std::size_t i = 0; i < rows.size(); ++i) {
            if (part->groups[i] != kNone) whole.groups[rows[i]] = first_group + part->groups[i];
            if (!part->confidence.empty()) whole.confidence[rows[i]] = part->confidence[i];
            if (!part->reasons.empty()) whole.reasons[rows[i]] = codes[part->reasons[i]];
        }
        first_group += static_cast<std::int32_t>(part->group_count());
    }
    return whole;
}

}  // namespace magloom
