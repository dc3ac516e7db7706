#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "magloom/artifact.hpp"
#include "magloom/string_table.hpp"

namespace magloom {

/// The things being binned, reads or contigs, in input order. Row i of every other artifact is item i.
struct Items {
    static constexpr std::string_view type_id = "magloom.items/1";

    StringTable names;  ///< Distinct.
    std::vector<std::uint32_t> lengths;
    bool assembled = false;  ///< Contigs, which hold each part of a genome once, and not reads.

    // Each of the rest is empty when it is not recorded.
    std::vector<float> gc;               ///< Share of G and C among the known bases; NaN if there are none.
    std::vector<float> error_rates;      ///< The mean that the qualities claim; NaN for an item without them.
    std::vector<std::uint16_t> samples;  ///< Indexes into sample_names.
    std::vector<std::string> sample_names;

    std::size_t size() const { return lengths.size(); }
    std::uint64_t total_length() const;

    std::size_t row_count() const { return size(); }
    Items select(Rows rows) const;
    void serialize(Archive& archive) { archive(names, lengths, assembled, gc, error_rates, samples, sample_names); }
};

}  // namespace magloom
