#pragma once

#include <string>

namespace magloom::samples {

/// What sequencers and trimmers put into the name of a read file, such as "gut_S1_L001_R2_001.fastq.gz".
struct FileName {
    explicit FileName(const std::string& path);

    /// 1 or 2, or 0 if the name marks no mate.
    int mate = 0;
    /// True for "R1". A bare "_1" may just as well number a sample.
    bool explicit_mate = false;
    /// Equal for the two files of a pair.
    std::string pair_key;
    /// The file's folder, then its name without mate, lane and format: "run/gut_S1".
    std::string sample;
    /// The same, if the mate's number turns out to be part of the sample's name.
    std::string numbered_sample;
};

}  // namespace magloom::samples
