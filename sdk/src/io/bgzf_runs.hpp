#pragma once

#include <htslib/hfile.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "phases.hpp"
#include "thread_share.hpp"

struct libdeflate_decompressor;

namespace magloom {

/// Inflates the blocks of bgzip or BAM on the run's threads, where htslib would need a second pool.
class BgzfRuns {
public:
    /// The text of consecutive blocks. Where a run ends does not depend on the threads.
    struct Run {
        std::size_t number = 0;  ///< Among those of one take().
        std::size_t slot = 0;    ///< Below slots(), and this run's alone until it is done with.
        std::vector<std::uint8_t> text;
    };

    /// `file` stands at a block. `lead` is text that comes before it.
    BgzfRuns(hFILE* file, std::string path, std::span<const std::uint8_t> lead = {});

    std::size_t slots() const { return jobs_.size(); }
    /// How many runs a reader that keeps them should take at once.
    std::size_t round_size() const;

    /// Gives up to `most` more runs to `first`, in order, and then to `second`. Returns their number, which is 0 only
    /// where the blocks end. Throws InputError if one is damaged, or the file ends without its marker.
    std::size_t take(std::size_t most, const std::function<void(Run&)>& first, Phase::Order order,
                     const std::function<void(Run&)>& second);
    /// Call it where the blocks end. Refuses a file that goes on.
    void require_end() const;

private:
    struct Job {
        Run run;
        std::vector<std::uint8_t> stored;
        std::vector<std::span<std::uint8_t>> blocks;
        std::size_t text_size = 0;
        std::shared_ptr<libdeflate_decompressor> inflater;
    };

    std::span<std::uint8_t> read_block(std::uint8_t* room);
    bool read(Job& job);
    void inflate(Job& job) const;
    [[noreturn]] void refuse_block() const;

    hFILE* file_;
    std::string path_;
    std::vector<std::uint8_t> lead_;
    std::size_t most_in_round_;
    std::vector<Job> jobs_;
    ThreadShare share_;
    bool at_end_marker_ = false;
};

}  // namespace magloom
