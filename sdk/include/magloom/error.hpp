#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace magloom {

/// A fault in the user's data or environment. The message names the file, the place in it and the cause.
/// The program exits with 1.
class InputError : public std::runtime_error {
public:
    template <class... Args>
    explicit InputError(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// Throws InputError("FILE, line N: ...").
template <class... Args>
[[noreturn]] void refuse_line(std::string_view path, std::uint64_t line, fmt::format_string<Args...> format,
                              Args&&... args) {
    throw InputError("{}, line {}: {}", path, line, fmt::format(format, std::forward<Args>(args)...));
}

/// A fault in the command line or the pipeline file. The program exits with 2.
class UsageError : public std::runtime_error {
public:
    template <class... Args>
    explicit UsageError(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace magloom
