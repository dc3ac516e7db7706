#pragma once

#include <string>
#include <vector>

#include "magloom/artifacts/items.hpp"
#include "magloom/artifacts/labels.hpp"
#include "magloom/artifacts/paths.hpp"
#include "magloom/context.hpp"

namespace magloom::results {

struct BinFiles {
    std::vector<std::string> paths;  ///< One for each bin, and a last one for what is in none.
    bool fastq = false;
    bool gzip = false;
};

/// Reads the inputs again, and copies every record to its bin's file. Files are open only while they are written to,
/// so there may be any number of bins. Throws InputError if the inputs no longer hold the items.
void write_bin_files(const Paths& inputs, const Items& items, const Labels& bins, const BinFiles& files,
                     Context& context);

}  // namespace magloom::results
