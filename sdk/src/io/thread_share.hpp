#pragma once

#include <atomic>
#include <cstdint>

namespace magloom {

/// Files that are read side by side share the threads, and so the memory for reading ahead.
class ThreadShare {
public:
    /// The weights of all that are open.
    using Total = std::atomic<std::uint64_t>;

    explicit ThreadShare(Total& total, std::uint64_t weight = 1) : total_(total), weight_(weight) { total_ += weight_; }
    ThreadShare(const ThreadShare&) = delete;
    ~ThreadShare() { total_ -= weight_; }

    /// Rounded to the nearest number, which may be 0.
    std::size_t of(std::size_t threads) const {
        const std::uint64_t total = total_;
        return (threads * weight_ + total / 2) / total;
    }

private:
    Total& total_;
    std::uint64_t weight_;
};

}  // namespace magloom
