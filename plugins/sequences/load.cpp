#include "load.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>

#include "magloom/error.hpp"
#include "magloom/io/input_file.hpp"
#include "magloom/io/output_file.hpp"
#include "magloom/io/sequence_reader.hpp"
#include "magloom/parallel.hpp"

namespace magloom::sequences {
namespace {

/// Past this, packed bases wait in a temporary file. The system's file cache serves them nearly as fast.
constexpr std::uint64_t kMostResidentBytes = std::uint64_t{64} << 20;

/// Every 13th quality tells the mean well enough, and 13 is no period of a sequence or a basecaller.
float mean_error(std::string_view qualities) {
    static const auto kErrors = [] {
        std::array<float, 256> errors{};
        for (int code = 0; code < 256; ++code) errors[code] = std::pow(10.0F, -0.1F * std::max(0, code - '!'));
        return errors;
    }();
    constexpr std::size_t kStride = 13;
    float sum = 0;
    std::size_t count = 0;
    for (std::size_t i = 0; i < qualities.size(); i += kStride, ++count) {
        sum += kErrors[static_cast<unsigned char>(qualities[i])];
    }
    return count == 0 ? NAN : sum / static_cast<float>(count);
}

void append_items(const Items& more, const std::string& path, std::size_t most, Items& items) {
    if (items.size() + more.size() > most) {
        throw InputError("{}: there are more than {} sequences", path, most);
    }
    items.names.append(more.names);
    items.lengths.append_range(more.lengths);
    items.gc.append_range(more.gc);
    items.error_rates.append_range(more.error_rates);
}

struct alignas(64) Job {
    RecordBatch text;
    PackedBatch packed;
    Items items;
    Reads stored;

    void pack(std::uint32_t min_length, const Reads& store) {
        packed.clear();
        items = {};
        for (std::size_t i = 0; i < text.records.size(); ++i) {
            const SequenceRecord& record = text.records[i];
            const BaseTally tally = text.pack(i, packed);
            if (record.bases.size() < min_length) packed.mask_last();
            items.names.push_back(record.name());
            items.lengths.push_back(static_cast<std::uint32_t>(record.bases.size()));
            items.gc.push_back(tally.known == 0 ? NAN : static_cast<float>(tally.gc) / static_cast<float>(tally.known));
            items.error_rates.push_back(mean_error(record.qualities));
        }
        stored = store.new_part();
        stored.append(packed);
    }
};

/// The records of a pipe, in files that can be read again. FASTQ cannot follow FASTA in one file, so the first batch
/// with qualities starts another, in which any later read without them gets '!'.
class PipeCopy {
public:
    explicit PipeCopy(const std::string& path) : paths_{path}, file_(std::in_place, path) {}

    void append(const RecordBatch& batch) {
        if (!as_fastq_ &&
            std::ranges::any_of(batch.records, [](const auto& read) { return !read.qualities.empty(); })) {
            as_fastq_ = true;
            if (batch.first > 0) {
                file_->close();
                file_.emplace(paths_.emplace_back(paths_[0] + "-fastq"));
            }
        }
        text_.clear();
        for (const SequenceRecord& record : batch.records) record.append_to(text_, as_fastq_);
        file_->write(text_);
    }

    std::vector<std::string> finish() {
        file_->close();
        return paths_;
    }

private:
    std::vector<std::string> paths_;
    std::optional<OutputFile> file_;
    std::string text_;
    bool as_fastq_ = false;
};

struct LoadedFile {
    Items items;
    Reads reads;
    std::vector<std::string> replayable;
};

LoadedFile load_file(const Paths& files, std::size_t number, const LoadOptions& options, const Reads& store,
                     Context& context) {
    const std::string& path = files.files[number];
    LoadedFile loaded{{}, store.new_part(), {path}};
    std::optional<PipeCopy> copy;
    if (options.will_replay && is_stream(path)) {
        copy.emplace(fmt::format("{}/pipe-{:x}-{}", context.scratch_directory(), context.seed(), number));
    }
    InputFile file(path);
    if (options.will_replay) file.leave_bookmarks(context.scratch_directory());
    SequenceReader reader(std::move(file));
    std::uint64_t position = 0;
    const auto read = [&](Job& job) {
        const std::uint64_t before = std::exchange(position, reader.position());
        context.advance(position - before);
        return reader.next(job.text);
    };
    const auto collect = [&](Job& job) {
        append_items(job.items, path, options.most_sequences, loaded.items);
        loaded.reads.append(std::move(job.stored));
        if (copy) copy->append(job.text);
    };
    const std::size_t threads = (worker_count() + files.files.size() - 1) / files.files.size();
    ordered_pipeline<Job>(read, [&](Job& job) { job.pack(options.min_length, store); }, collect, threads);
    if (copy) loaded.replayable = copy->finish();
    return loaded;
}

void append(LoadedFile file, const std::string& path, std::size_t most, Loaded& loaded) {
    loaded.first_items.push_back(loaded.items.size());
    loaded.replayable.files.append_range(file.replayable);
    loaded.reads.append(std::move(file.reads));
    if (loaded.first_items.size() == 1) {
        loaded.items = std::move(file.items);
    } else {
        append_items(file.items, path, most, loaded.items);
    }
}

/// Each file's sample, as its place in `names`.
std::vector<std::uint16_t> number_samples(const Paths& files, std::vector<std::string>& names) {
    std::map<std::string_view, std::size_t> known;
    std::vector<std::uint16_t> numbers;
    for (const std::string& name : files.samples) {
        const auto [entry, is_new] = known.emplace(name, known.size());
        if (entry->second > UINT16_MAX) throw InputError("there are more than {} samples", UINT16_MAX + 1);
        if (is_new) names.push_back(name);
        numbers.push_back(static_cast<std::uint16_t>(entry->second));
    }
    return numbers;
}

}  // namespace

Loaded load_sequences(const Paths& files, const LoadOptions& options, Context& context) {
    std::vector<std::string> sample_names;
    const std::vector<std::uint16_t> samples = number_samples(files, sample_names);
    Loaded loaded;
    loaded.reads = Reads(context.scratch_directory(), std::min(kMostResidentBytes, context.memory_limit() / 16));
    std::uint64_t total_size = 0;
    for (const std::string& path : files.files) total_size += stored_size(path);
    context.start_progress("reading sequences", total_size);

    // Gzip is cheapest to inflate on one thread, so the files are read side by side.
    std::vector<LoadedFile> parts(files.files.size());
    parallel_for(parts.size(),
                 [&](std::size_t file) { parts[file] = load_file(files, file, options, loaded.reads, context); });

    Items& items = loaded.items;
    for (std::size_t file = 0; file < files.files.size(); ++file) {
        append(std::move(parts[file]), files.files[file], options.most_sequences, loaded);
        if (items.size() == loaded.first_items.back() && files.files.size() > 1) {
            context.warn("{} holds no sequences", files.files[file]);
        }
        if (!samples.empty()) items.samples.resize(items.size(), samples[file]);
    }
    items.sample_names = std::move(sample_names);
    if (items.size() == 0) {
        throw InputError("{}: holds no sequences{}", files.files.at(0),
                         files.files.size() > 1 ? ", nor do the other files" : "");
    }
    return loaded;
}

}  // namespace magloom::sequences
