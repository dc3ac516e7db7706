#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "magloom/artifact.hpp"

namespace magloom {

/// Puts each item into at most one group: a bin, a cluster, or a subset such as a sample.
struct Labels {
    static constexpr std::string_view type_id = "magloom.labels/1";
    static constexpr std::int32_t kNone = -1;

    Labels() = default;
    explicit Labels(std::size_t item_count) : groups(item_count, kNone) {}

    /// Each item's group, counted from 0, or kNone. A group may be empty.
    std::vector<std::int32_t> groups;
    /// The user's name for each group. Groups past the end, or with an empty name, are named by the result writer.
    std::vector<std::string> names;
    /// The probability that each item's group is right, or NaN. Empty when it is not recorded.
    std::vector<float> confidence;
    /// Why each item is where it is, as an index into reason_texts. Empty when it is not recorded.
    std::vector<std::uint8_t> reasons;
    std::vector<std::string> reason_texts;

    std::size_t size() const { return groups.size(); }
    /// One more than the highest group.
    std::size_t group_count() const;
    /// The items of each group.
    std::vector<std::vector<std::uint32_t>> members() const;
    /// The name of an item's group. Empty if it has no group, or the group no name.
    std::string_view name_of(std::size_t item) const;
    /// Renumbers the groups so that none is empty, keeping their order and names.
    void drop_empty_groups();

    /// Returns the code to store in `reasons`, which it sizes if need be. Call it before a parallel loop, not inside.
    /// A text is a short lower-case phrase, such as "too short". There may be 255.
    std::uint8_t reason_code(std::string_view text);
    /// Empty when none was given.
    std::string_view reason(std::size_t item) const;

    std::size_t row_count() const { return size(); }
    Labels select(Rows rows) const;
    /// The groups of different pieces stay apart. Rows in no piece are in no group.
    static Labels stitch(std::size_t row_count, std::span<const Piece<Labels>> pieces);
    void serialize(Archive& archive) { archive(groups, names, confidence, reasons, reason_texts); }
};

}  // namespace magloom
