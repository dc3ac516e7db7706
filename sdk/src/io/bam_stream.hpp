#pragma once

#include <htslib/bgzf.h>
#include <htslib/sam.h>

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bgzf_runs.hpp"

namespace magloom {

/// The records of a BAM file whose header htslib has just read. htslib's own reader copies every record twice, on one
/// thread. This one shows records where they lie, so their CIGAR is not aligned in memory, and their name may lack its
/// closing zero.
class BamStream {
public:
    using Bytes = std::span<std::uint8_t>;
    using Visit = std::function<void(std::size_t run, std::span<const Bytes> records)>;

    BamStream(BGZF& file, std::string path, int reference_count);

    std::size_t round_size() const { return runs_.round_size(); }
    /// Shows the records that end in each of up to `most` more runs of blocks: in order, or on many threads at once.
    /// Returns the number of runs, which is 0 at the end of the file.
    std::size_t take(std::size_t most, Phase::Order order, const Visit& visit);

    static bam1_t view_of(Bytes bytes);

private:
    struct RunRecords {
        std::vector<Bytes> records;
        std::vector<std::uint8_t> joined;  ///< Holds the first of them, if it began in an earlier run.
    };

    void cut(Bytes bytes, RunRecords& run);
    Bytes checked(Bytes bytes);
    [[noreturn]] void refuse(std::string_view cause = "is damaged or cut short") const;

    hFILE* file_;
    std::string path_;
    int reference_count_;
    BgzfRuns runs_;
    std::vector<RunRecords> slots_;
    std::vector<std::uint8_t> partial_;  ///< A record may straddle any number of runs.
    std::uint64_t records_ = 0;
};

}  // namespace magloom
