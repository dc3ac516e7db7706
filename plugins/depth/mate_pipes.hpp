#pragma once

#include <array>
#include <exception>
#include <memory>
#include <stop_token>
#include <string>
#include <thread>

#include "magloom/io/input_file.hpp"

namespace magloom::depth {

/// Two named pipes of mates. A program that writes both stops when either is full, so a reader that waited for the
/// other would wait for ever. A thread takes in whichever has data, and passes it on through pipes of its own.
class MatePipes {
public:
    MatePipes(const std::string& first, const std::string& second);
    ~MatePipes();

    /// Call it once for mate 0 and once for mate 1.
    InputFile open(std::size_t mate) const;
    /// Call it when both have ended. Throws if that was not the end of the pipes.
    void finish();

private:
    class Lane;
    void relay(const std::stop_token& stop);

    std::array<std::unique_ptr<Lane>, 2> lanes_;
    std::exception_ptr fault_;
    std::jthread thread_;
};

}  // namespace magloom::depth
