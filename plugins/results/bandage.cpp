#include "bandage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "magloom/io/parallel_text.hpp"

namespace magloom::results {
namespace {

constexpr std::int32_t kShared = Labels::kNone - 1;

/// Hues a golden angle apart, so that the first few bins, which are the largest, differ most.
std::string colour_of(std::size_t bin) {
    const double hue = std::fmod(3.5 + 2.2918 * static_cast<double>(bin), 6);
    const double brightness = bin / 8 % 2 == 0 ? 230 : 160;
    std::string colour = "#";
    for (const int offset : {5, 3, 1}) {
        const double sector = std::fmod(offset + hue, 6);
        const double dimming = 0.75 * std::clamp(std::min(sector, 4 - sector), 0.0, 1.0);
        colour += fmt::format("{:02x}", std::lround(brightness * (1 - dimming)));
    }
    return colour;
}

std::string csv_cell(std::string_view text) {
    if (text.find_first_of(",\"") == std::string_view::npos) return std::string(text);
    std::string cell = "\"";
    for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
    return cell + '"';
}

/// Bandage knows the EDGE_7 of a FASTG file as 7, and Canu's tig00000007 too.
std::string_view bandage_name(std::string_view segment) {
    for (const std::string_view prefix : {"EDGE_", "tig"}) {
        if (!segment.starts_with(prefix) || segment.size() == prefix.size()) continue;
        if (segment.find_first_not_of("0123456789", prefix.size()) != std::string_view::npos) continue;
        return segment.substr(std::min(segment.find_first_not_of('0', prefix.size()), segment.size() - 1));
    }
    return segment;
}

}  // namespace

void write_bandage(const std::string& path, const Assembly& assembly, const Labels& bins) {
    std::vector<std::int32_t> bin_of_segment(assembly.segment_count(), Labels::kNone);
    for (std::size_t contig = 0; contig < bins.size(); ++contig) {
        if (bins.groups[contig] == Labels::kNone) continue;
        for (const Strand step : assembly.path(contig)) {
            std::int32_t& bin = bin_of_segment[step.segment()];
            bin = bin == Labels::kNone || bin == bins.groups[contig] ? bins.groups[contig] : kShared;
        }
    }
    std::vector<std::string> cells = {"#303030,shared", "#d8d8d8,unbinned"};
    for (std::size_t bin = 0; bin < bins.names.size(); ++bin) {
        cells.push_back(colour_of(bin) + ',' + csv_cell(bins.names[bin]));
    }
    write_rows(path, "Name,Colour,Bin\n", assembly.segment_count(), [&](std::size_t segment, std::string& text) {
        text.append(csv_cell(bandage_name(assembly.segment_names[segment]))).append(",");
        text.append(cells[bin_of_segment[segment] - kShared]).append("\n");
    });
}

}  // namespace magloom::results
