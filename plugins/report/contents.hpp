#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "magloom/bin_summary.hpp"
#include "magloom/context.hpp"

namespace magloom::report {

/// A scatter plot of some items, which the page colours by their final bins.
struct Figure {
    static constexpr std::string_view type_id = "report.figure/1";

    struct Dot {
        std::uint32_t item;
        std::int32_t panel;
        float x;
        float y;
    };
    std::string title;
    std::string x_label;  ///< Empty when the axes mean nothing, as on a t-SNE map.
    std::string y_label;
    bool log_y = false;
    std::vector<Dot> dots;

    void serialize(Archive& archive) { archive(title, x_label, y_label, log_y, dots); }
};

/// A number of sequences, and their bases.
struct Amount {
    std::uint64_t sequences = 0;
    std::uint64_t bases = 0;

    void add(std::uint32_t length) {
        ++sequences;
        bases += length;
    }
};

/// What a refiner did. An earlier bin lives on in the bin that holds most of its bases.
struct Changes {
    Amount kept, moved, added, removed;
    /// For each bin, the bases that it did not inherit.
    std::vector<std::uint64_t> gained;
};

/// Everything that a report is made from.
struct Run {
    const Items& items;
    const Labels& bins;
    std::optional<Changes> changes;
    const Matrix* depth;
    std::vector<BinSummary> summaries;
    std::vector<const Figure*> figures;
    std::span<const StepRecord> history;
};

}  // namespace magloom::report
