#pragma once

#include <string>
#include <vector>

#include "magloom/artifacts/labels.hpp"

namespace magloom {

/// Several binnings of the same items, such as those of different programs.
struct Binnings {
    static constexpr std::string_view type_id = "magloom.binnings/1";

    std::vector<Labels> labels;
    std::vector<std::string> sources;  ///< The file or folder of each.

    void serialize(Archive& archive) { archive(labels, sources); }
};

}  // namespace magloom
