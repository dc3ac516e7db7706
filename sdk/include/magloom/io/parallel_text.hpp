#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "magloom/parallel.hpp"

/// Reading and writing files of millions of lines on all threads.
namespace magloom {

/// Reads what is left of a LineReader or TableReader. parse(reader, part) fills a new Part from a reader of some of the
/// lines, and runs on many at once. merge(part) then sees the parts one at a time, in the order of the file.
/// Neither the parts nor the error that is thrown depend on the number of threads. `cut` is a LineReader::MayCut.
template <class Part, class Reader, class Parse, class Merge, class... Cut>
void read_in_parts(Reader& reader, Parse parse, Merge merge, Cut... cut) {
    struct alignas(64) Job {
        std::optional<Reader> lines;
        std::optional<Part> part;
    };
    ordered_pipeline<Job>([&](Job& job) { return reader.next_part(job.lines, cut...); },
                          [&](Job& job) { parse(*job.lines, job.part.emplace()); },
                          [&](Job& job) { merge(*job.part); });
}

/// Writes the header, and then whatever spell(row, text) appends to the text for each row below `count`.
void write_rows(const std::string& path, std::string_view header, std::size_t count,
                const std::function<void(std::size_t row, std::string& text)>& spell);

}  // namespace magloom
