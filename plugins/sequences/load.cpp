#include "load.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <map>
#include <optional>

#include "magloom/error.hpp"
#include "magloom/io/input_file.hpp"
#include "magloom/io/output_file.hpp"
#include "magloom/io/sequence_sections.hpp"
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

class FileLoader {
public:
    FileLoader(std::string path, const LoadOptions& options, const Reads& store, Context& context)
        : path_(std::move(path)), options_(options), store_(store), context_(context) {}

    /// `number` tells the file from the others, and `threads` is its share of them.
    LoadedFile load(std::size_t number, std::size_t threads) {
        InputFile file(path_);
        if (options_.will_replay) file.leave_bookmarks(context_.scratch_directory());
        if (auto loaded = load_sections(file, threads)) return std::move(*loaded);
        if (options_.will_replay && is_stream(path_)) {
            copy_.emplace(fmt::format("{}/pipe-{:x}-{}", context_.scratch_directory(), context_.seed(), number));
        }
        SequenceReader reader(std::move(file));
        LoadedFile loaded = load_records(reader, threads, progress_);
        if (copy_) loaded.replayable = copy_->finish();
        return loaded;
    }

private:
    LoadedFile nothing() const { return {{}, store_.new_part(), {path_}}; }

    void add(const Items& items, Reads reads, LoadedFile& loaded) const {
        append_items(items, path_, options_.most_sequences, loaded.items);
        loaded.reads.append(std::move(reads));
    }

    /// The reader's bytes up to `shown` have counted as progress already.
    LoadedFile load_records(SequenceReader& reader, std::size_t threads, std::uint64_t shown) {
        LoadedFile loaded = nothing();
        const auto read = [&](Job& job) {
            const std::uint64_t step = std::max(reader.position(), shown) - shown;
            shown += step;
            progress_ += step;
            context_.advance(step);
            return reader.next(job.text);
        };
        const auto collect = [&](Job& job) {
            add(job.items, std::move(job.stored), loaded);
            if (copy_) copy_->append(job.text);
        };
        ordered_pipeline<Job>(read, [&](Job& job) { job.pack(options_.min_length, store_); }, collect, threads);
        return loaded;
    }

    std::optional<LoadedFile> load_sections(const InputFile& file, std::size_t threads) {
        SequenceSections sections(file, threads);
        std::vector<LoadedFile> parts(sections.size());
        LoadedFile loaded = nothing();
        const auto load = [&](std::size_t i, SequenceReader& reader) { parts[i] = load_records(reader, 1, 0); };
        const auto collect = [&](std::size_t i) {
            LoadedFile part = std::move(parts[i]);
            add(part.items, std::move(part.reads), loaded);
        };
        if (!sections.read(load, collect)) return {};
        return loaded;
    }

    std::string path_;
    const LoadOptions& options_;
    const Reads& store_;
    Context& context_;
    std::optional<PipeCopy> copy_;
    std::atomic<std::uint64_t> progress_ = 0;
};

/// By size, or an even share for a pipe. Rounding up keeps a file that is larger than the others from finishing alone.
std::size_t share_of_threads(const std::string& path, std::uint64_t total_size, std::size_t file_count) {
    const std::uint64_t size = stored_size(path);
    return size == 0 ? (worker_count() - 1) / file_count + 1
                     : (worker_count() * size - 1) / std::max(size, total_size) + 1;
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
    parallel_for(parts.size(), [&](std::size_t file) {
        const std::string& path = files.files[file];
        const std::size_t threads = share_of_threads(path, total_size, parts.size());
        parts[file] = FileLoader(path, options, loaded.reads, context).load(file, threads);
    });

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
