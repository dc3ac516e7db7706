#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace magloom::groups {

/// Sums weights for the few labels that one vertex or group touches.
class Tally {
public:
    struct Entry {
        std::int32_t label;
        float weight;
    };

    void clear() { entries_.clear(); }
    void add(std::int32_t label, float weight) {
        const auto found = std::ranges::find(entries_, label, &Entry::label);
        (found == entries_.end() ? entries_.emplace_back(Entry{label, 0}) : *found).weight += weight;
    }
    const std::vector<Entry>& entries() const { return entries_; }
    /// The first of equals. The tally must not be empty.
    Entry heaviest() const { return *std::ranges::max_element(entries_, {}, &Entry::weight); }

private:
    std::vector<Entry> entries_;
};

}  // namespace magloom::groups
