#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace magloom::host {

/// It is the first of a result's files to go and the last to come, so a folder that has it is complete.
inline constexpr const char* kRunFile = "run.json";

/// The files below a folder, relative to it and sorted.
std::vector<std::string> files_below(const std::filesystem::path& folder);

/// Puts a new result in place of an earlier one, whole or not at all. Its state is in the work folder alone, so what
/// one process began another can undo.
class Replacement {
public:
    /// Both folders are on one file system.
    Replacement(std::filesystem::path root, const std::filesystem::path& work);

    /// Where the new result is written, run.json included.
    const std::filesystem::path& staging() const { return staging_; }

    /// Moves `earlier` out of the root and the staged files in. Call clear() afterwards, above all if it throws.
    void carry_out(const std::set<std::string>& earlier) const;
    /// Brings the earlier result back if a replacement was begun and not finished. Then deletes the files that lost.
    void clear() const;

private:
    void undo() const;

    std::filesystem::path root_;
    std::filesystem::path staging_;
    std::filesystem::path aside_;    ///< Holds the earlier result meanwhile.
    std::filesystem::path journal_;  ///< The names of the staged files, each ended by a NUL.
};

}  // namespace magloom::host
