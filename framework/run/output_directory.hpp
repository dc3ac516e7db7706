#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace magloom::host {

/// The folder that a run writes into. Stages write to a staging folder inside it, and only a run that succeeds
/// replaces the earlier result. A file is replaced or removed only if the earlier run.json lists it.
class OutputDirectory {
public:
    /// Makes the folder and locks it against other runs. Temporary files go into a new folder within `scratch_parent`,
    /// or within the output folder if that is empty.
    OutputDirectory(const std::filesystem::path& root, const std::filesystem::path& scratch_parent);
    OutputDirectory(const OutputDirectory&) = delete;
    OutputDirectory& operator=(const OutputDirectory&) = delete;
    ~OutputDirectory();

    std::filesystem::path staging() const { return work_ / "staging"; }
    std::filesystem::path checkpoints() const { return work_ / "checkpoints"; }
    const std::filesystem::path& scratch() const { return scratch_; }

    /// Throws InputError if a file of this name is in the way and is not an earlier run's.
    void check_free(const std::string& name) const;
    /// Throws InputError if this input, or a file in this input folder, is part of the result that would be replaced.
    void check_not_replaced(const std::filesystem::path& input) const;

    /// The names of what the stages wrote, sorted.
    std::vector<std::string> staged_files() const;
    /// Puts the staged files in place of the earlier result, and then writes run.json.
    void commit(const std::string& run_json);

private:
    struct Lock {
        explicit Lock(const std::filesystem::path& directory);
        Lock(const Lock&) = delete;
        Lock& operator=(const Lock&) = delete;
        ~Lock();
        int descriptor;
    };

    void adopt_files_of(const std::filesystem::path& listing);
    void clear_work() const;

    std::filesystem::path root_;
    bool created_;
    Lock lock_;
    std::filesystem::path work_;
    std::filesystem::path scratch_;
    std::set<std::string> earlier_files_;
};

}  // namespace magloom::host
