#pragma once

#include <utility>
#include <vector>

namespace magloom {

/// Joins what the chunks of a parallel loop found. Each list is freed once it is copied, so memory hardly rises.
template <class T>
std::vector<T> concatenate(std::vector<std::vector<T>> lists) {
    std::size_t size = 0;
    for (const auto& list : lists) size += list.size();
    std::vector<T> all;
    all.reserve(size);
    for (auto& list : lists) all.append_range(std::exchange(list, {}));
    return all;
}

}  // namespace magloom
