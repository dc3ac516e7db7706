#pragma once

#include <vector>

namespace magloom {

/// Leaves one record for each run of equal keys, which holds the sum of their amounts.
template <class Record, class Key, class Amount>
void sum_repeats(std::vector<Record>& sorted, Key Record::* key, Amount Record::* amount) {
    std::size_t kept = 0;
    for (const Record& record : sorted) {
        if (kept > 0 && sorted[kept - 1].*key == record.*key) {
            sorted[kept - 1].*amount += record.*amount;
        } else {
            sorted[kept++] = record;
        }
    }
    sorted.resize(kept);
}

}  // namespace magloom
