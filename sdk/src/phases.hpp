#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>

namespace magloom {

/// What is done to the job in a slot: to one job at a time in the order produced, or to many at once.
struct Phase {
    enum class Order { produced, any } order;
    std::function<void(std::size_t slot)> work;
};

/// ordered_pipeline() with any number of phases after the first. A job's slot is below `slots`, and is its alone.
void run_phases(std::size_t slots, const std::function<bool(std::size_t slot)>& produce,
                std::initializer_list<Phase> phases);

}  // namespace magloom
