#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>

#include "magloom/io/descriptor.hpp"

namespace magloom {

/// A buffered file in which every failed write, as on a full disk, is an InputError that names it.
/// The file is whole only once close() has returned.
class OutputFile {
public:
    enum class Mode { replace, append };
    explicit OutputFile(std::string path, Mode mode = Mode::replace);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::string_view bytes);
    template <class... Args>
    void print(fmt::format_string<Args...> format, Args&&... args) {
        print_erased(format, fmt::make_format_args(args...));
    }
    void close();

private:
    // Not inline: with only fmt/core.h, clang asks a libfmt that g++ built for a name that it lacks.
    void print_erased(fmt::string_view format, fmt::format_args args);

    std::string path_;
    std::string buffer_;
    Descriptor descriptor_;
};

/// Throws InputError("FILE: cannot be written: CAUSE"), with the cause that errno tells.
[[noreturn]] void refuse_writing(const std::string& path);

/// Writes a whole file at once.
void write_file(const std::string& path, std::string_view content);

}  // namespace magloom
