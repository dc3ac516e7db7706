#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <numeric>

#include "magloom/io/parallel_text.hpp"
#include "tables.hpp"

namespace magloom::depth {
namespace {

constexpr std::size_t kLongestCell = 16;

/// The digits of 0 to 999, padded with zeros.
constexpr auto kTriples = [] {
    std::array<std::array<char, 4>, 1000> triples{};
    for (int n = 0; n < 1000; ++n) triples[n] = {char('0' + n / 100), char('0' + n / 10 % 10), char('0' + n % 10)};
    return triples;
}();

}  // namespace

// std::to_chars takes most of the time of writing a table, so it is left only the rare cases.
char* spell_depth(float value, char* text) {
    constexpr std::array kScales{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    if (value == 0 && !std::signbit(value)) return std::fill_n(text, 1, '0');
    int decimals = 0;
    for (const double scale : kScales) decimals += value * scale < 1e5 ? 1 : 0;
    // The product is exact, so it is rounded only once.
    const long digits = decimals < 10 ? std::lrint(value * kScales[decimals]) : 0;
    if (digits < 100'000 || digits > 999'999) {
        return std::to_chars(text, text + kLongestCell, value, std::chars_format::general, 6).ptr;
    }
    std::array<char, 32> padded{'0', '0', '0', '0'};
    std::memcpy(&padded[4], kTriples[digits / 1000].data(), 4);
    std::memcpy(&padded[7], kTriples[digits % 1000].data(), 4);
    const int point = 10 - decimals;
    const int whole = std::max(1, 6 - decimals);
    std::memcpy(text, &padded[point - whole], 6);
    text[whole] = '.';
    std::memcpy(text + whole + 1, &padded[point], 9);
    char* end = text + whole + 1 + decimals;
    while (end[-1] == '0') --end;
    return end[-1] == '.' ? end - 1 : end;
}

void write_depth_table(const std::string& path, const Items& contigs, const Matrix& means, const Matrix& variances) {
    std::string header = "contigName\tcontigLen\ttotalAvgDepth";
    for (std::string name : means.column_names) {
        std::ranges::replace_if(name, [](unsigned char letter) { return letter < ' '; }, '_');
        header += fmt::format("\t{0}\t{0}-var", name);
    }
    write_rows(path, header + '\n', contigs.size(), [&](std::size_t contig, std::string& text) {
        if (!means.has_row(contig)) return;
        const std::span<const float> row = means.row(contig);
        text.append(contigs.names[contig]).append("\t").append(std::to_string(contigs.lengths[contig]));
        const std::size_t used = text.size();
        text.resize_and_overwrite(used + (2 * row.size() + 1) * (kLongestCell + 1), [&](char* start, std::size_t) {
            char* end = start + used;
            const auto add_cell = [&](float value) {
                *end = '\t';
                end = spell_depth(value, end + 1);
            };
            add_cell(static_cast<float>(std::accumulate(row.begin(), row.end(), 0.0)));
            for (std::size_t sample = 0; sample < row.size(); ++sample) {
                add_cell(row[sample]);
                add_cell(variances(contig, sample));
            }
            return end - start;
        });
        text += '\n';
    });
}

void write_link_table(const std::string& path, const Items& contigs, const Graph& links) {
    write_rows(path, "contig\tother_contig\tfragments\n", links.size(), [&](std::size_t contig, std::string& text) {
        for (std::size_t i = 0; i < links.degree(contig); ++i) {
            const std::uint32_t other = links.neighbours(contig)[i];
            if (other < contig) continue;
            fmt::format_to(std::back_inserter(text), "{}\t{}\t{}\n", contigs.names[contig], contigs.names[other],
                           links.neighbour_weights(contig)[i]);
        }
    });
}

}  // namespace magloom::depth
