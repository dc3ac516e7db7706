#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace magloom::samples {

struct ListedFile {
    std::string path;
    std::string sample = {};  ///< Empty if the user named none.
};

/// Each row is a sample, then its files, which are relative to the sheet. A header and further rows of one sample are
/// allowed. Under a header, only the columns that it calls reads count.
std::vector<ListedFile> read_sample_sheet(const std::string& path);

struct SheetEntry {
    std::uint64_t line;
    std::string sample;
    std::string title;  ///< As it was asked for.
    std::string path;
};

/// The files and folders under these titles, in a sheet that has a header. Case and spacing do not count, so
/// "reads_1" finds "Reads 1" and "reads1".
std::vector<SheetEntry> read_sheet_columns(const std::string& path, const std::vector<std::string>& titles);

}  // namespace magloom::samples
