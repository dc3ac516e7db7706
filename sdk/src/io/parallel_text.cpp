#include "magloom/io/parallel_text.hpp"

#include <algorithm>

#include "magloom/io/output_file.hpp"

namespace magloom {

void write_rows(const std::string& path, std::string_view header, std::size_t count,
                const std::function<void(std::size_t, std::string&)>& spell) {
    constexpr std::size_t kRowsPerJob = 2048;
    struct alignas(64) Job {  // Every append writes to the string itself, so no two may share a cache line.
        std::size_t first = 0;
        std::string text;
    };
    OutputFile file(path);
    file.write(header);
    std::size_t next = 0;
    const auto take_rows = [&](Job& job) { return (job.first = std::exchange(next, next + kRowsPerJob)) < count; };
    const auto spell_rows = [&](Job& job) {
        job.text.clear();
        for (std::size_t row = job.first; row < std::min(count, job.first + kRowsPerJob); ++row) spell(row, job.text);
    };
    ordered_pipeline<Job>(take_rows, spell_rows, [&](const Job& job) { file.write(job.text); });
    file.close();
}

}  // namespace magloom
