#include "mate_pipes.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <deque>

#include "magloom/io/descriptor.hpp"

namespace magloom::depth {
namespace {
constexpr std::size_t kUsualBytes = std::size_t{1} << 20;
/// How far the writer may get ahead with one of the mates.
constexpr std::size_t kLeadBytes = std::size_t{32} << 20;
}  // namespace

/// From a named pipe, through memory, into an unnamed one.
class MatePipes::Lane {
public:
    explicit Lane(std::string path) : path_(std::move(path)) {
        // Without O_NONBLOCK this would wait for the writer, which may open the other pipe first.
        source_ = Descriptor(checked(::open(path_.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)));
        std::array<int, 2> ends{};
        checked(pipe2(ends.data(), O_CLOEXEC));
        outlet_ = Descriptor(ends[0]);
        sink_ = Descriptor(ends[1]);
        checked(fcntl(sink_.number(), F_SETFL, O_NONBLOCK));
    }

    InputFile open() const { return {path_, outlet_.number()}; }

    bool is_empty() const { return held_ == 0; }
    /// poll() passes over a negative descriptor. A lane gets far ahead only while the other has nothing to give.
    pollfd wait_to_take(const Lane& other) const {
        const bool has_room = held_ < (other.is_empty() ? kLeadBytes : kUsualBytes);
        return {has_room ? source_.number() : -1, POLLIN, 0};
    }
    pollfd wait_to_give() const { return {is_empty() ? -1 : sink_.number(), POLLOUT, 0}; }

    void move(bool can_take, bool can_give) {
        if (can_take) take();
        if (can_give) give();
        if (!source_.is_open() && is_empty()) end();
    }
    void end() { sink_.close(); }

    /// Refuses the result of a call that has failed for good.
    template <class Result>
    Result checked(Result result) const {
        if (result >= 0 || errno == EAGAIN || errno == EINTR) return result;
        refuse_reading(path_);
    }

private:
    void take() {
        std::array<char, 1 << 16> buffer;
        const ssize_t count = checked(read(source_.number(), buffer.data(), buffer.size()));
        if (count == 0) source_.close();
        if (count > 0) held_ += pieces_.emplace_back(buffer.data(), count).size();
    }
    void give() {
        std::string& piece = pieces_.front();
        const ssize_t count = checked(write(sink_.number(), piece.data(), piece.size()));
        if (count < 0) return;
        held_ -= count;
        if (piece.erase(0, count).empty()) pieces_.pop_front();
    }

    std::string path_;
    Descriptor source_;
    Descriptor sink_;
    Descriptor outlet_;  ///< It stays open, so that writing never raises SIGPIPE.
    std::deque<std::string> pieces_;
    std::size_t held_ = 0;
};

MatePipes::MatePipes(const std::string& first, const std::string& second)
    : lanes_{std::make_unique<Lane>(first), std::make_unique<Lane>(second)},
      thread_([this](const std::stop_token& stop) { relay(stop); }) {}

MatePipes::~MatePipes() = default;

InputFile MatePipes::open(std::size_t mate) const { return lanes_[mate]->open(); }

void MatePipes::finish() {
    thread_ = {};
    if (fault_) std::rethrow_exception(fault_);
}

void MatePipes::relay(const std::stop_token& stop) {
    constexpr int kMillisecondsToStop = 20;
    Lane& first = *lanes_[0];
    Lane& second = *lanes_[1];
    try {
        while (!stop.stop_requested()) {
            std::array waits{first.wait_to_take(second), first.wait_to_give(), second.wait_to_take(first),
                             second.wait_to_give()};
            first.checked(poll(waits.data(), waits.size(), kMillisecondsToStop));
            first.move(waits[0].revents != 0, waits[1].revents != 0);
            second.move(waits[2].revents != 0, waits[3].revents != 0);
        }
    } catch (...) {
        fault_ = std::current_exception();
    }
    first.end();
    second.end();
}

}  // namespace magloom::depth
