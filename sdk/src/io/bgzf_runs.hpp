#pragma once

#include <htslib/hfile.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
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
    /// where the sound blocks end.
    std::size_t take(std::size_t most, const std::function<void(Run&)>& first, Phase::Order order,
                     const std::function<void(Run&)>& second);
    /// Why they have ended. Empty if they did so as they should, though other data may follow them.
    std::string_view fault() const;

private:
    struct Job {
        Run run;
        std::vector<std::uint8_t> stored;
        std::vector<std::span<std::uint8_t>> blocks;
        std::size_t text_size = 0;
        bool is_sound = true;  ///< It is undamaged, and so is all before it.
        std::shared_ptr<libdeflate_decompressor> inflater;
    };

    std::span<std::uint8_t> read_block(std::uint8_t* room);
    bool read(Job& job);
    /// False if a block is damaged.
    static bool inflate(Job& job);

    hFILE* file_;
    std::string path_;
    std::vector<std::uint8_t> lead_;
    std::size_t most_in_round_;
    std::vector<Job> jobs_;
    ThreadShare share_;
    bool at_end_marker_ = false;
    std::string_view read_fault_;
    std::atomic<bool> has_met_damage_ = false;
};

}  // namespace magloom
