#include "resolve.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "file_name.hpp"
#include "magloom/io/input_file.hpp"
#include "magloom/io/sequence_reader.hpp"
#include "magloom/sample_names.hpp"

namespace magloom::samples {
namespace {

/// No paired-end read is longer. Simulators give the long reads of different samples the same names.
constexpr std::size_t kLongestMate = 1000;

/// The name of a file's first read. Empty unless the file starts like one half of a pair.
std::string first_mate_name(const std::string& path) {
    if (path.ends_with(kSketchSuffix)) return {};
    RecordBatch batch;
    if (!SequenceReader(path).next(batch)) return {};
    const std::vector<SequenceRecord>& reads = batch.records;
    const bool interleaved = reads.size() > 1 && are_mates(reads[0].name(), reads[1].name());
    const bool long_reads =
        std::ranges::any_of(reads, [](const auto& read) { return read.bases.size() > kLongestMate; });
    return interleaved || long_reads ? "" : std::string(reads[0].name());
}

/// `otherwise` is the answer for pipes, which cannot be looked into.
bool hold_mates(const std::string& first, const std::string& second, bool otherwise) {
    if (is_stream(first) || is_stream(second)) return otherwise;
    const std::string name = first_mate_name(first);
    return !name.empty() && are_mates(name, first_mate_name(second));
}

/// The one or two files of a sequencing run.
struct Run {
    std::size_t first;
    std::optional<std::size_t> second;
};

/// File names propose pairs, or else neighbouring places in a sample of the sheet do. The reads' names decide.
std::vector<Run> find_runs(const std::vector<ListedFile>& files, const std::vector<FileName>& names) {
    std::map<std::pair<std::string, std::string>, std::size_t> second_mates;
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (names[i].mate == 2) second_mates.emplace(std::pair(files[i].sample, names[i].pair_key), i);
    }
    std::vector<Run> runs;
    std::vector<bool> paired(files.size());
    const auto try_pair = [&](std::size_t first, std::size_t second, bool otherwise) {
        if (paired[first] || paired[second] || !hold_mates(files[first].path, files[second].path, otherwise)) return;
        runs.push_back({first, second});
        paired[first] = paired[second] = true;
    };
    for (std::size_t i = 0; i < files.size(); ++i) {
        const auto partner = second_mates.find({files[i].sample, names[i].pair_key});
        if (names[i].mate == 1 && partner != second_mates.end()) try_pair(i, partner->second, true);
    }
    std::map<std::string, std::size_t> latest;
    for (std::size_t i = 0; i < files.size(); ++i) {
        const auto [earlier, is_new] = latest.emplace(files[i].sample, i);
        if (!is_new && !files[i].sample.empty()) try_pair(std::exchange(earlier->second, i), i, false);
    }
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (!paired[i]) runs.push_back({i, {}});
    }
    std::ranges::sort(runs, {}, [](const Run& run) { return std::min(run.first, run.second.value_or(run.first)); });
    return runs;
}

/// The sample of each run.
std::vector<std::string> name_samples(const std::vector<Run>& runs, const std::vector<ListedFile>& files,
                                      const std::vector<FileName>& names) {
    std::vector<std::string> samples;
    std::vector<std::string> stems;
    for (const Run& run : runs) {
        const FileName& name = names[run.first];
        const bool marks_mate = (run.second || name.explicit_mate) && !files[run.first].path.ends_with(kSketchSuffix);
        samples.push_back(marks_mate ? name.sample : name.numbered_sample);
        if (files[run.first].sample.empty()) stems.push_back(samples.back());
    }
    std::ranges::sort(stems);
    stems.erase(std::unique(stems.begin(), stems.end()), stems.end());
    const std::vector<std::string> short_names = distinct_file_names(stems);
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const ListedFile& file = files[runs[i].first];
        samples[i] = file.sample.empty() ? short_names[std::ranges::lower_bound(stems, samples[i]) - stems.begin()]
                                         : file.sample;
    }
    return samples;
}

}  // namespace

Paths group_into_samples(const std::vector<ListedFile>& files) {
    std::vector<FileName> names;
    names.reserve(files.size());
    for (const ListedFile& file : files) names.emplace_back(file.path);
    const std::vector<Run> runs = find_runs(files, names);
    const std::vector<std::string> samples = name_samples(runs, files, names);

    std::map<std::string, std::size_t> first_mention;
    std::multimap<std::size_t, std::size_t> order;
    for (std::size_t i = 0; i < runs.size(); ++i) order.emplace(first_mention.emplace(samples[i], i).first->second, i);
    Paths paths;
    for (const auto& [mention, index] : order) {
        const Run& run = runs[index];
        paths.files.push_back(files[run.first].path);
        if (run.second) {
            paths.mate_files.push_back(paths.files.size());
            paths.files.push_back(files[*run.second].path);
        }
        paths.samples.resize(paths.files.size(), samples[index]);
    }
    return paths;
}

}  // namespace magloom::samples
