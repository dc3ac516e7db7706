#pragma once

#include <cstdint>
#include <vector>

namespace magloom::groups {

/// Sums positive weights by label, in time that follows the labels used. Labels count from -1.
class Tally {
public:
    struct Entry {
        std::int32_t label;
        float weight;
    };

    void add(std::int32_t label, float weight) {
        const std::size_t slot = label + 1;
        if (slot >= sums_.size()) sums_.resize(slot + 1);
        if (sums_[slot] == 0) labels_.push_back(label);
        sums_[slot] += weight;
    }

    /// Returns the heaviest label, the first of equals, and empties the tally. An empty one gives `fallback`.
    Entry take_heaviest(std::int32_t fallback) {
        Entry heaviest{fallback, 0};
        for (const std::int32_t label : labels_) {
            if (sums_[label + 1] > heaviest.weight) heaviest = {label, sums_[label + 1]};
            sums_[label + 1] = 0;
        }
        labels_.clear();
        return heaviest;
    }

private:
    std::vector<float> sums_;
    std::vector<std::int32_t> labels_;
};

}  // namespace magloom::groups
