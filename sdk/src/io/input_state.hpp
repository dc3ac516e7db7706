#pragma once

#include <htslib/hfile.h>
#include <htslib/hts.h>

#include <memory>
#include <optional>
#include <string>

#include "cutter.hpp"
#include "gzip_reader.hpp"
#include "magloom/io/input_file.hpp"

namespace magloom {

/// Shared by InputFile and AlignmentFile, which takes `raw` over.
struct InputFile::State {
    struct Close {
        void operator()(hFILE* file) const { hclose_abruptly(file); }
    };

    std::size_t read_raw(char* buffer, std::size_t size) const;
    std::size_t read_at(std::uint64_t offset, char* buffer, std::size_t size) const;
    /// Where the bookmarks of the file as it is now belong. Nothing unless it is a stored file of plain gzip.
    std::optional<std::string> bookmark_path(const std::string& folder) const;
    /// Null for bgzip. The file must be a stored one.
    std::unique_ptr<Cutter> cutter() const;

    std::string path;
    int descriptor = -1;  ///< Owned by whichever handle is open.
    htsFormat format{};
    std::unique_ptr<hFILE, Close> raw;
    std::unique_ptr<GzipReader> gzip;
    std::unique_ptr<SectionText> section;  ///< Takes the place of all the above but the path.
};

}  // namespace magloom
