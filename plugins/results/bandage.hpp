#pragma once

#include <string>

#include "magloom/artifacts/assembly.hpp"
#include "magloom/artifacts/labels.hpp"

namespace magloom::results {

/// Bandage's CSV: a colour and a bin for each segment. A segment in contigs of several bins is "shared".
void write_bandage(const std::string& path, const Assembly& assembly, const Labels& bins);

}  // namespace magloom::results
