#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <string>

#include "magloom/error.hpp"
#include "magloom/io/output_file.hpp"

namespace magloom::test {

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
    return {reinterpret_cast<const char*>(data), size};
}

/// Calls parse(path) on a file in memory that holds the bytes. Refusing them as bad input is no fault.
template <class Parse>
void parse_as_file(std::string_view bytes, Parse parse) {
    static const std::string path = "/proc/self/fd/" + std::to_string(memfd_create("input", 0));
    write_file(path, bytes);
    try {
        parse(path);
    } catch (const InputError&) {
        return;
    }
}

}  // namespace magloom::test
