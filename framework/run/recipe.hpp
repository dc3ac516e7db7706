#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "magloom/artifacts/paths.hpp"
#include "pipeline/plan.hpp"

namespace magloom::host {

/// Everything that a step's outputs depend on, under names that a user knows, such as "parameter 'k'".
/// Equal recipes give equal outputs.
using Recipe = std::map<std::string, std::string>;

/// Stands for an artifact's content in the recipes of the steps that read it. Empty if it cannot be made again,
/// because it came from a pipe.
using SlotKey = std::optional<std::string>;

/// Empty if the key of any input is.
std::optional<Recipe> recipe_of(const Step& step, std::uint64_t seed, const std::vector<SlotKey>& slot_keys);

std::string output_key(const Recipe& recipe, const std::string& port);

/// The name, size, inode and times of each file, and of the files within each folder.
SlotKey paths_key(const Paths& paths);

/// Such as "parameter 'k' changed"; empty if nothing did.
std::string what_changed(const Recipe& before, const Recipe& now);

}  // namespace magloom::host
