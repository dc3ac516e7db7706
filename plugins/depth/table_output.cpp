#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>

#include "magloom/io/output_file.hpp"
#include "magloom/parallel.hpp"
#include "tables.hpp"

namespace magloom::depth {
namespace {

/// With six significant digits, as MetaBAT writes them.
void append_cell(std::string& text, float value) {
    std::array<char, 24> cell{'\t'};
    text.append(cell.data(), std::to_chars(&cell[1], cell.end(), value, std::chars_format::general, 6).ptr);
}

}  // namespace

void write_depth_table(const std::string& path, const Items& contigs, const Matrix& means, const Matrix& variances) {
    OutputFile file(path);
    file.write("contigName\tcontigLen\ttotalAvgDepth");
    for (std::string name : means.column_names) {
        std::ranges::replace_if(
            name, [](unsigned char letter) { return letter < ' '; }, '_');
        file.print("\t{0}\t{0}-var", name);
    }
    file.write("\n");

    struct Job {
        std::size_t begin = 0;
        std::size_t end = 0;
        std::string text;
    };
    std::size_t next = 0;
    const auto take_rows = [&](Job& job) {
        job.begin = next;
        job.end = next = std::min(next + 1024, contigs.size());
        return job.begin < job.end;
    };
    const auto spell_rows = [&](Job& job) {
        job.text.clear();
        for (std::size_t contig = job.begin; contig < job.end; ++contig) {
            if (!means.has_row(contig)) continue;
            const std::span<const float> row = means.row(contig);
            fmt::format_to(std::back_inserter(job.text), "{}\t{}", contigs.names[contig], contigs.lengths[contig]);
            append_cell(job.text, static_cast<float>(std::accumulate(row.begin(), row.end(), 0.0)));
            for (std::size_t sample = 0; sample < row.size(); ++sample) {
                append_cell(job.text, row[sample]);
                append_cell(job.text, variances(contig, sample));
            }
            job.text += '\n';
        }
    };
    ordered_pipeline<Job>(take_rows, spell_rows, [&](Job& job) { file.write(job.text); });
    file.close();
}

void write_link_table(const std::string& path, const Items& contigs, const Graph& links) {
    OutputFile file(path);
    file.write("contig\tother_contig\tfragments\n");
    for (std::size_t contig = 0; contig < links.size(); ++contig) {
        for (std::size_t i = 0; i < links.degree(contig); ++i) {
            const std::uint32_t other = links.neighbours(contig)[i];
            if (other < contig) continue;
            file.print("{}\t{}\t{}\n", contigs.names[contig], contigs.names[other], links.neighbour_weights(contig)[i]);
        }
    }
    file.close();
}

}  // namespace magloom::depth
