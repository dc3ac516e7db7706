#pragma once

#include <cstdint>
#include <string>

#include "magloom/artifacts/items.hpp"
#include "magloom/artifacts/paths.hpp"
#include "magloom/artifacts/reads.hpp"
#include "magloom/context.hpp"

namespace magloom::sequences {

struct LoadOptions {
    /// Shorter sequences stay items, but their bases are hidden.
    std::uint32_t min_length = 0;
    /// Prepare for a second reading: keep a copy of a pipe, and bookmarks of gzip, in the scratch folder.
    bool will_replay = true;
    /// Rows are numbered with 32 bits, and groups with 31.
    std::size_t most_sequences = 2'000'000'000;
};

struct Loaded {
    Items items;  ///< The names are as in the files, so they may repeat.
    Reads reads;
    Paths replayable;                      ///< The files, with any copy in place of its pipe.
    std::vector<std::size_t> first_items;  ///< Of each file.
};

/// Parses and packs every file in one pass.
Loaded load_sequences(const Paths& files, const LoadOptions& options, Context& context);

}  // namespace magloom::sequences
