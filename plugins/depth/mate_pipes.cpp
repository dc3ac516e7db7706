#include "mate_pipes.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <optional>

#include "magloom/error.hpp"

namespace magloom::depth {

/// From a named pipe, through a ring of bytes, into an unnamed one.
class MatePipes::Lane {
public:
    explicit Lane(std::string path) : path_(std::move(path)) {
        // Without O_NONBLOCK this would wait for the writer, which may open the other pipe first.
        source_.emplace(checked(::open(path_.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)));
        std::array<int, 2> ends{};
        checked(pipe2(ends.data(), O_CLOEXEC));
        outlet_.emplace(ends[0]);
        sink_.emplace(ends[1]);
        checked(fcntl(sink_->number, F_SETFL, O_NONBLOCK));
    }

    InputFile open() const { return {path_, outlet_->number}; }

    /// poll() passes over a negative descriptor.
    pollfd wait_to_take() const { return {source_ && held() < kLeadBytes ? source_->number : -1, POLLIN, 0}; }
    pollfd wait_to_give() const { return {held() > 0 ? sink_->number : -1, POLLOUT, 0}; }

    void move(bool can_take, bool can_give) {
        if (can_take) {
            const std::size_t at = taken_ % kLeadBytes;
            const ssize_t count = read(source_->number, &ring_[at], kLeadBytes - std::max(at, held()));
            if (count == 0) source_.reset();
            if (count > 0) taken_ += count;
        }
        if (can_give) {
            const std::size_t at = given_ % kLeadBytes;
            const ssize_t count = write(sink_->number, &ring_[at], std::min(kLeadBytes - at, held()));
            if (count > 0) given_ += count;
        }
        if (!source_ && held() == 0) sink_.reset();
    }

private:
    struct Descriptor {
        explicit Descriptor(int opened) : number(opened) {}
        Descriptor(const Descriptor&) = delete;
        ~Descriptor() { close(number); }
        int number;
    };

    int checked(int result) const {
        if (result < 0) throw InputError("{}: cannot be read: {}", path_, std::strerror(errno));
        return result;
    }
    std::size_t held() const { return taken_ - given_; }

    std::string path_;
    std::optional<Descriptor> source_;
    std::optional<Descriptor> sink_;
    std::optional<Descriptor> outlet_;  ///< It stays open, so that writing never raises SIGPIPE.
    std::unique_ptr<char[]> ring_ = std::make_unique_for_overwrite<char[]>(kLeadBytes);
    std::uint64_t taken_ = 0;
    std::uint64_t given_ = 0;
};

MatePipes::MatePipes(const std::string& first, const std::string& second)
    : lanes_{std::make_unique<Lane>(first), std::make_unique<Lane>(second)},
      thread_([this](const std::stop_token& stop) { relay(stop); }) {}

MatePipes::~MatePipes() = default;

InputFile MatePipes::open(std::size_t mate) const { return lanes_[mate]->open(); }

void MatePipes::relay(const std::stop_token& stop) {
    constexpr int kMillisecondsToStop = 20;
    while (!stop.stop_requested()) {
        std::array waits{lanes_[0]->wait_to_take(), lanes_[0]->wait_to_give(), lanes_[1]->wait_to_take(),
                         lanes_[1]->wait_to_give()};
        poll(waits.data(), waits.size(), kMillisecondsToStop);
        for (const std::size_t mate : {0, 1})
            lanes_[mate]->move(waits[2 * mate].revents != 0, waits[2 * mate + 1].revents != 0);
    }
}

}  // namespace magloom::depth
