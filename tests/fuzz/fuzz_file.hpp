#pragma once

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <string>

#include "magloom/error.hpp"
#include "magloom/io/output_file.hpp"

namespace magloom::test {

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
    return {reinterpret_cast<const char*>(data), size};
}

/// This process's own, within TMPDIR.
inline const std::string& fuzz_folder() {
    static const struct Folder {
        Folder() {
            if (!mkdtemp(path.data())) std::abort();
        }
        ~Folder() { std::filesystem::remove_all(path); }
        std::string path = std::filesystem::temp_directory_path() / "magloom-fuzz-XXXXXX";
    } folder;
    return folder.path;
}

/// Calls parse(path) on a file that holds the bytes. Refusing them as bad input is no fault.
template <class Parse>
void parse_as_file(std::string_view bytes, Parse parse, const std::string& name = "input") {
    const std::string path = fuzz_folder() + "/" + name;
    write_file(path, bytes);
    try {
        parse(path);
    } catch (const InputError&) {
        return;
    }
}

}  // namespace magloom::test
