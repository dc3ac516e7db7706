#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "genomes.hpp"
#include "magloom/random.hpp"

namespace magloom::test {

/// Contigs of made-up genomes. Genomes of one `style` share a composition.
struct Community {
    Items items;
    std::vector<std::string> sequences;
    Matrix depth = Matrix(0, 2);
    contigs::Grouping truth;
    Random random{7};

    /// Returns the number of the first contig.
    std::uint32_t add(std::int32_t genome, std::uint64_t style, std::array<float, 2> depths, std::size_t count,
                      std::uint32_t length) {
        // Each base depends on the two before it, by a table in which some bases come up more often than others.
        Random styler(style);
        std::array<std::array<unsigned, 16>, 16> next{};
        for (auto& choices : next) {
            for (unsigned i = 0; i < choices.size(); ++i) choices[i] = i < 8 ? i % 4 : styler.below(4);
        }
        const auto first = static_cast<std::uint32_t>(truth.size());
        for (std::size_t i = 0; i < count; ++i) {
            std::string bases(length, 'A');
            char* letter = bases.data();
            for (unsigned context = 0; letter != bases.data() + length; ++letter) {
                const unsigned base = next[context][random.below(16)];
                context = (context * 4 + base) % 16;
                *letter = "ACGT"[base];
            }
            items.names.push_back("contig" + std::to_string(truth.size()));
            items.lengths.push_back(length);
            sequences.push_back(std::move(bases));
            for (const float mean : depths) {
                const double deviation = std::sqrt(150 / (mean * static_cast<float>(length)) + 0.003);
                depth.values.push_back(mean * static_cast<float>(std::exp(deviation * random.normal())));
            }
            ++depth.rows;
            truth.push_back(genome);
        }
        return first;
    }
};

/// Whether two groupings differ in nothing but the numbers of their groups.
inline bool same_partition(const contigs::Grouping& first, const contigs::Grouping& second) {
    std::map<std::int32_t, std::int32_t> forward = {{contigs::kNone, contigs::kNone}};
    auto backward = forward;
    for (std::size_t i = 0; i < first.size(); ++i) {
        if (forward.try_emplace(first[i], second[i]).first->second != second[i]) return false;
        if (backward.try_emplace(second[i], first[i]).first->second != first[i]) return false;
    }
    return first.size() == second.size();
}

inline Items items_of_lengths(const std::vector<std::uint32_t>& lengths) {
    Items items;
    items.lengths = lengths;
    for (std::size_t i = 0; i < lengths.size(); ++i) items.names.push_back("contig" + std::to_string(i));
    return items;
}

}  // namespace magloom::test
