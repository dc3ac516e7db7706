#include "listing.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <map>

#include "magloom/error.hpp"
#include "magloom/io/sequence_reader.hpp"

namespace magloom::bins {
namespace {

namespace fs = std::filesystem;

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return lower;
}

fs::path without_gz(const fs::path& file) {
    return lower_case(file.extension().string()) == ".gz" ? file.stem() : file.filename();
}

bool is_sequence_file(const fs::path& file) {
    constexpr std::array kExtensions = {".fa", ".fasta", ".fna", ".fas", ".fsa", ".fq", ".fastq"};
    return std::ranges::count(kExtensions, lower_case(without_gz(file).extension().string())) > 0;
}

std::vector<std::string> sequence_files_in(const fs::path& folder) {
    std::error_code error;
    std::vector<std::string> files;
    for (const fs::path& file : fs::directory_iterator(folder, error)) {
        const bool hidden = file.filename().string().starts_with('.');
        if (!hidden && is_sequence_file(file) && !means_unbinned(without_gz(file).stem().string()))
            files.push_back(file);
    }
    if (error) throw InputError("{}: cannot be read: {}", folder.string(), error.message());
    std::ranges::sort(files);
    return files;
}

Listing read_folder(const std::string& folder) {
    const std::vector<std::string> files = sequence_files_in(folder);
    if (files.empty()) throw InputError("{}: holds no bins, which are files named *.fa, *.fasta or *.fna", folder);
    return read_sequence_files(folder, files);
}

}  // namespace

std::string locate_bins(const std::string& path) {
    const fs::path nested = fs::path(path) / "bins";
    return fs::is_directory(nested) && sequence_files_in(path).empty() ? nested.string() : path;
}

bool means_unbinned(std::string_view label) {
    constexpr std::array kWords = {"", "-", "-1", "unclassified", "unassigned", "none", "na", "n/a", "nan"};
    // MetaBAT2 and MaxBin2 put these after the run's name, as in bin.unbinned.
    constexpr std::array kEndings = {"unbinned", "noclass", "tooshort", "lowdepth"};
    const std::string lower = lower_case(label);
    return std::ranges::count(kWords, lower) +
               std::ranges::count(kEndings, lower.substr(lower.find_last_of("._") + 1)) >
           0;
}

void Listing::set_groups(const StringTable& labels) {
    const NameIndex first_row_of(labels);
    std::vector<std::uint32_t> first_rows(labels.size());
    std::vector<std::uint32_t> distinct;
    for (std::uint32_t row = 0; row < labels.size(); ++row) {
        first_rows[row] = first_row_of.find(labels[row]).value_or(row);
        if (first_rows[row] == row && !labels[row].empty()) distinct.push_back(row);
    }
    // Shorter first, so that bin.2 comes before bin.10.
    std::ranges::sort(distinct, {}, [&](std::uint32_t row) { return std::pair(labels[row].size(), labels[row]); });
    groups = Labels(labels.size());
    for (const auto row : distinct) {
        groups.groups[row] = static_cast<std::int32_t>(groups.names.size());
        groups.names.emplace_back(labels[row]);
    }
    for (std::size_t row = 0; row < labels.size(); ++row) groups.groups[row] = groups.groups[first_rows[row]];
}

Listing read_sequence_files(const std::string& source, const std::vector<std::string>& files) {
    Listing listing{source, {}, {}};
    StringTable labels;
    std::map<std::string, std::string> file_of_bin;
    for (const std::string& file : files) {
        const std::string bin = without_gz(file).stem();
        if (means_unbinned(bin)) continue;
        if (const auto [earlier, fresh] = file_of_bin.try_emplace(bin, file); !fresh) {
            throw InputError("{} and {} would both be the bin '{}'; remove or rename one", earlier->second, file, bin);
        }
        SequenceReader reader(file);
        for (RecordBatch batch; reader.next(batch);) {
            for (const SequenceRecord& record : batch.records) {
                listing.rows.names.push_back(record.name());
                listing.rows.lengths.push_back(static_cast<std::uint32_t>(record.bases.size()));
                labels.push_back(bin);
            }
        }
    }
    listing.set_groups(labels);
    return listing;
}

std::vector<Listing> read_listings(const std::vector<std::string>& paths, const Items* known, TableOptions options,
                                   std::vector<std::string>& notes) {
    std::vector<Listing> listings;
    std::vector<std::string> loose_files;
    for (const std::string& path : paths) {
        if (fs::is_directory(path)) {
            listings.push_back(read_folder(path));
        } else if (is_sequence_file(path)) {
            loose_files.push_back(path);
        } else {
            listings.push_back(read_table(path, known, options, notes));
        }
    }
    if (loose_files.empty()) return listings;
    const std::string source = loose_files[0] + (loose_files.size() > 1 ? " (with the other files of bins)" : "");
    listings.push_back(read_sequence_files(source, loose_files));
    return listings;
}

}  // namespace magloom::bins
