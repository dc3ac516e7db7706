#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/plan.hpp"
#include "run/recipe.hpp"

namespace magloom::host {

/// What is known of a step's last run without loading its outputs.
struct Checkpoint {
    struct Output {
        bool wanted = false;
        bool present = false;
        bool saved = false;  ///< False for a type that has no serialize().
    };

    Recipe recipe;
    std::vector<Output> outputs;
    std::vector<std::string> warnings;
    std::vector<ReportSection> sections;
};

/// One checkpoint for each step. Every file carries a checksum of its content and of the recipe that it belongs to,
/// so one that is damaged, or left from another run, reads as missing.
class CheckpointStore {
public:
    explicit CheckpointStore(std::filesystem::path directory) : directory_(std::move(directory)) {}

    std::optional<Checkpoint> find(const Step& step) const;
    /// Null if the file is missing or damaged.
    Artifact load(const Step& step, std::size_t output, const Recipe& recipe) const;
    /// Throws InputError if the files cannot be written.
    void save(const Step& step, Checkpoint checkpoint, const std::vector<Artifact>& outputs) const;
    void clear() const;

private:
    std::filesystem::path file_of(const Step& step, const std::string& part) const;

    std::filesystem::path directory_;
};

}  // namespace magloom::host
