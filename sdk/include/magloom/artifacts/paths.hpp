#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "magloom/artifact.hpp"

namespace magloom {

/// Files or folders. Every input on the command line arrives as one of these, and is never empty. A stage that reads
/// files must get them this way, so that the host can protect them from being overwritten and notice when they change.
struct Paths {
    static constexpr std::string_view type_id = "magloom.paths/1";

    std::vector<std::string> files;
    /// The sample of each file. Empty when the user named none.
    std::vector<std::string> samples = {};
    /// In rising order, the files that hold the mates of the reads in the file before them.
    std::vector<std::uint32_t> mate_files = {};

    void serialize(Archive& archive) { archive(files, samples, mate_files); }
};

}  // namespace magloom
