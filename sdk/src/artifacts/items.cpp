#include "magloom/artifacts/items.hpp"

#include <numeric>

namespace magloom {

std::uint64_t Items::total_length() const { return std::accumulate(lengths.begin(), lengths.end(), std::uint64_t{0}); }

Items Items::select(Rows rows) const {
    Items selected;
    for (const auto row : rows) selected.names.push_back(names[row]);
    selected.lengths = select_rows(lengths, rows);
    selected.assembled = assembled;
    selected.gc = select_rows(gc, rows);
    selected.error_rates = select_rows(error_rates, rows);
    selected.samples = select_rows(samples, rows);
    selected.sample_names = sample_names;
    return selected;
}

}  // namespace magloom
