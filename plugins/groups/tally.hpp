#pragma once

#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace magloom::groups {

/// Sums positive weights by label, in time and memory that follow the labels used.
class Tally {
public:
    struct Entry {
        std::int32_t label;
        float weight;
    };

    void add(std::int32_t label, float weight) {
        if (entries_.empty() || entries_[last_].label != label) last_ = find(label);
        entries_[last_].weight += weight;
    }

    /// Returns the heaviest label, the first of equals, and empties the tally. An empty one gives `fallback`.
    Entry take_heaviest(std::int32_t fallback) {
        Entry heaviest{fallback, 0};
        for (const Entry& entry : entries_) {
            if (entry.weight > heaviest.weight) heaviest = entry;
        }
        entries_.clear();
        if (!index_.empty()) index_ = Index();
        return heaviest;
    }

private:
    using Index = std::unordered_map<std::int32_t, std::size_t>;
    /// Nearly every tally has fewer labels than this, and they are found faster without a hash.
    static constexpr std::size_t kScanned = 32;

    std::size_t find(std::int32_t label) {
        for (std::size_t i = 0; i < std::min(entries_.size(), kScanned); ++i) {
            if (entries_[i].label == label) return i;
        }
        const std::size_t place =
            entries_.size() < kScanned ? entries_.size() : index_.try_emplace(label, entries_.size()).first->second;
        if (place == entries_.size()) entries_.push_back({label, 0});
        return place;
    }

    std::vector<Entry> entries_;
    Index index_;  ///< Of the entries beyond the scanned ones.
    std::size_t last_ = 0;
};

}  // namespace magloom::groups
