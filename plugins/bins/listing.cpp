#include "listing.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <map>
#include <optional>

#include "magloom/error.hpp"
#include "magloom/io/sequence_reader.hpp"
#include "magloom/name_joiner.hpp"
#include "magloom/parallel.hpp"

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
    return std::ranges::contains(kExtensions, lower_case(without_gz(file).extension().string()));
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

/// Each file is a bin, named after the file.
Listing read_sequence_files(const std::string& source, const std::vector<std::string>& files, const Items* known) {
    struct Job {
        std::string file;
        std::string bin;
        RecordBatch batch;
        std::optional<ListingBuilder> rows;
    };
    std::map<std::string, std::string> file_of_bin;
    auto next = files.begin();
    const auto take_file = [&](Job& job) {
        do {
            if (next == files.end()) return false;
            job.file = *next++;
            job.bin = without_gz(job.file).stem();
        } while (means_unbinned(job.bin));
        if (const auto [earlier, fresh] = file_of_bin.try_emplace(job.bin, job.file); !fresh) {
            throw InputError("{} and {} would both be the bin '{}'; remove or rename one", earlier->second, job.file,
                             job.bin);
        }
        return true;
    };
    const auto read_file = [](Job& job) {
        ListingBuilder& rows = job.rows.emplace();
        for (SequenceReader reader(job.file); reader.next(job.batch);) {
            for (const SequenceRecord& record : job.batch.records) {
                rows.add(record.name(), static_cast<std::uint32_t>(record.bases.size()), job.bin);
            }
        }
    };
    ListingBuilder listing;
    ordered_pipeline<Job>(take_file, read_file, [&](const Job& job) { listing.append(job.rows.value()); });
    Listing whole = listing.finish(source, [](std::string_view /*label*/) { return true; });
    if (known) whole.found = NameJoiner(*known, source).find_all(whole.rows.names);
    return whole;
}

Listing read_folder(const std::string& folder, const Items* known) {
    const std::vector<std::string> files = sequence_files_in(folder);
    if (files.empty()) throw InputError("{}: holds no bins, which are files named *.fa, *.fasta or *.fna", folder);
    return read_sequence_files(folder, files, known);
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

std::int32_t ListingBuilder::number_of(std::string_view label) {
    const auto number = index_.find(label).value_or(labels_.size());
    if (number == labels_.size()) {
        labels_.push_back(label);
        index_.add(number);
    }
    return static_cast<std::int32_t>(number);
}

void ListingBuilder::add(std::string_view name, std::uint32_t length, std::string_view label) {
    const bool same_label = rows_.size() > 0 && label == label_of(rows_.size() - 1);
    label_numbers_.push_back(same_label ? label_numbers_.back() : number_of(label));
    rows_.names.push_back(name);
    rows_.lengths.push_back(length);
}

void ListingBuilder::append(const ListingBuilder& more) {
    std::vector<std::int32_t> numbers(more.labels_.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = number_of(more.labels_[i]);
    for (const std::int32_t number : more.label_numbers_) label_numbers_.push_back(numbers[number]);
    rows_.names.append(more.rows_.names);
    rows_.lengths.append_range(more.rows_.lengths);
}

Listing ListingBuilder::finish(std::string source, const std::function<bool(std::string_view)>& is_group) {
    std::vector<std::size_t> order;
    for (std::size_t label = 0; label < labels_.size(); ++label) {
        if (is_group(labels_[label])) order.push_back(label);
    }
    // Shorter first, so that bin.2 comes before bin.10.
    std::ranges::sort(order, {}, [&](std::size_t label) { return std::pair(labels_[label].size(), labels_[label]); });
    Labels groups;
    std::vector<std::int32_t> group_of_label(labels_.size(), Labels::kNone);
    for (const std::size_t label : order) {
        group_of_label[label] = static_cast<std::int32_t>(groups.names.size());
        groups.names.emplace_back(labels_[label]);
    }
    groups.groups = std::move(label_numbers_);
    for (std::int32_t& group : groups.groups) group = group_of_label[group];
    return {std::move(source), std::move(rows_), std::move(groups)};
}

std::vector<Listing> read_listings(const std::vector<std::string>& paths, const Items* known, TableOptions options,
                                   std::vector<std::string>& notes) {
    std::vector<Listing> listings;
    std::vector<std::string> loose_files;
    for (const std::string& path : paths) {
        if (fs::is_directory(path)) {
            listings.push_back(read_folder(path, known));
        } else if (is_sequence_file(path)) {
            loose_files.push_back(path);
        } else {
            listings.push_back(read_table(path, known, options, notes));
        }
    }
    if (loose_files.empty()) return listings;
    const std::string source = loose_files[0] + (loose_files.size() > 1 ? " (with the other files of bins)" : "");
    listings.push_back(read_sequence_files(source, loose_files, known));
    return listings;
}

}  // namespace magloom::bins
