#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "run/folder_lock.hpp"
#include "run/replacement.hpp"

namespace magloom::host {

/// The folder that a run writes into. Stages write to a staging folder inside it, and only a run that succeeds
/// replaces the earlier result. A file is replaced or removed only if the earlier run.json lists it.
///
/// An earlier result is replaced whole if this run may write most of its files. Otherwise it is of another kind, as a
/// binning is to its evaluation, and stays. Files whose declared name starts with `*`, such as each sample's sketch,
/// are a collection: each stays until a run writes one of the same name.
class OutputDirectory {
public:
    /// Makes the folder and locks it against other runs. `result_names` are those of the run's ResultFiles.
    OutputDirectory(const std::filesystem::path& root, const std::vector<std::string>& result_names);
    OutputDirectory(const OutputDirectory&) = delete;
    OutputDirectory& operator=(const OutputDirectory&) = delete;
    ~OutputDirectory();

    const std::filesystem::path& staging() const { return replacement_.staging(); }
    std::filesystem::path checkpoints() const { return work_ / "checkpoints"; }
    /// Empty at the start of a run.
    std::filesystem::path scratch() const { return work_ / "scratch"; }

    /// Throws InputError if a file of this name is in the way and is not an earlier run's.
    void check_free(const std::string& name) const;
    /// The files that match a name with a `*`, and that are not an earlier run's.
    std::vector<std::string> strangers(const std::string& pattern) const;
    /// Throws InputError if this input, or a file in this input folder, is part of the result that would be replaced.
    void check_not_replaced(const std::filesystem::path& input) const;

    /// The names of what the stages wrote, sorted.
    std::vector<std::string> staged_files() const { return files_below(staging()); }
    /// The files of each earlier result that stays. run.json lists them, so that a later run can replace them.
    std::set<std::vector<std::string>> kept_results() const;
    /// Puts the staged files in place of the earlier result, and then writes run.json.
    void commit(const std::string& run_json);

private:
    void adopt_results(const std::vector<std::string>& result_names);
    std::vector<std::string> collected_files_that_stay() const;

    std::filesystem::path root_;
    bool created_;
    FolderLock lock_;
    std::filesystem::path work_;
    Replacement replacement_;
    std::set<std::string> earlier_files_;    ///< Those that this run may replace.
    std::set<std::string> collected_files_;  ///< Those of them that belong to a collection.
    std::set<std::vector<std::string>> kept_results_;
};

}  // namespace magloom::host
