#include "load.hpp"

#include <algorithm>
#include <array>
#include <cmath>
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

struct Job {
    RecordBatch text;
    PackedBatch packed;
    std::vector<float> gc;
    std::vector<float> error_rates;

    void pack(std::uint32_t min_length) {
        packed.clear();
        gc.clear();
        error_rates.clear();
        for (std::size_t i = 0; i < text.records.size(); ++i) {
            const BaseTally tally = text.pack(i, packed);
            if (text.records[i].bases.size() < min_length) packed.mask_last();
            gc.push_back(tally.known == 0 ? NAN : static_cast<float>(tally.gc) / static_cast<float>(tally.known));
            error_rates.push_back(mean_error(text.records[i].qualities));
        }
    }
};

template <class Value>
void extend(std::vector<Value>& values, const std::vector<Value>& more) {
    values.insert(values.end(), more.begin(), more.end());
}

void check_count(std::size_t count, const std::string& path) {
    if (count > kMostSequences) throw InputError("{}: there are more than {} sequences", path, kMostSequences);
}

struct LoadedFile {
    Items items;
    Reads reads;
    std::string replayable;

    void append(const Job& job) {
        check_count(items.size() + job.text.records.size(), job.text.path);
        for (const SequenceRecord& record : job.text.records) {
            items.names.push_back(record.name());
            items.lengths.push_back(static_cast<std::uint32_t>(record.bases.size()));
        }
        extend(items.gc, job.gc);
        extend(items.error_rates, job.error_rates);
        reads.append(job.packed);
    }
};

LoadedFile load_file(const Paths& files, std::size_t number, const LoadOptions& options, Reads reads,
                     Context& context) {
    const std::string& path = files.files[number];
    LoadedFile loaded{{}, std::move(reads), path};
    std::optional<OutputFile> copy;
    if (options.keep_pipes && is_stream(path)) {
        loaded.replayable = fmt::format("{}/pipe-{:x}-{}", context.scratch_directory(), context.seed(), number);
        copy.emplace(loaded.replayable);
    }
    SequenceReader reader(path);
    std::uint64_t position = 0;
    std::string text;
    bool as_fastq = false;
    const auto read = [&](Job& job) {
        const std::uint64_t before = std::exchange(position, reader.position());
        context.advance(position - before);
        return reader.next(job.text);
    };
    const auto store = [&](const Job& job) {
        loaded.append(job);
        if (!copy) return;
        text.clear();
        // FASTQ cannot follow FASTA in one file, so a read without qualities takes the form of the others.
        as_fastq |= std::ranges::any_of(job.text.records, [](const auto& record) { return !record.qualities.empty(); });
        for (const SequenceRecord& record : job.text.records) record.append_to(text, as_fastq);
        copy->write(text);
    };
    const std::size_t threads = (worker_count() + files.files.size() - 1) / files.files.size();
    ordered_pipeline<Job>(
        read, [&](Job& job) { job.pack(options.min_length); }, store, threads);
    if (copy) copy->close();
    return loaded;
}

void append(LoadedFile file, Loaded& loaded) {
    Items& items = loaded.items;
    check_count(items.size() + file.items.size(), file.replayable);
    loaded.first_items.push_back(items.size());
    loaded.replayable.files.push_back(file.replayable);
    loaded.reads.append(std::move(file.reads));
    if (loaded.first_items.size() == 1) {
        items = std::move(file.items);
        return;
    }
    for (std::size_t i = 0; i < file.items.size(); ++i) items.names.push_back(file.items.names[i]);
    extend(items.lengths, file.items.lengths);
    extend(items.gc, file.items.gc);
    extend(items.error_rates, file.items.error_rates);
}

std::uint16_t sample_number(const std::string& name, std::vector<std::string>& names) {
    const std::size_t number = std::ranges::find(names, name) - names.begin();
    if (number > UINT16_MAX) throw InputError("there are more than {} samples", UINT16_MAX + 1);
    if (number == names.size()) names.push_back(name);
    return static_cast<std::uint16_t>(number);
}

}  // namespace

Loaded load_sequences(const Paths& files, const LoadOptions& options, Context& context) {
    Loaded loaded;
    loaded.reads = Reads(context.scratch_directory(), std::min(kMostResidentBytes, context.memory_limit() / 16));
    std::uint64_t total_size = 0;
    for (const std::string& path : files.files) total_size += stored_size(path);
    context.start_progress("reading sequences", total_size);

    // One gzip stream can be inflated by only one thread, so the files are read side by side.
    std::vector<LoadedFile> parts(files.files.size());
    parallel_for(parts.size(), [&](std::size_t file) {
        parts[file] = load_file(files, file, options, loaded.reads.new_part(), context);
    });

    Items& items = loaded.items;
    for (std::size_t file = 0; file < files.files.size(); ++file) {
        append(std::move(parts[file]), loaded);
        if (items.size() == loaded.first_items.back() && files.files.size() > 1) {
            context.warn("{} holds no sequences", files.files[file]);
        }
        if (!files.samples.empty())
            items.samples.resize(items.size(), sample_number(files.samples[file], items.sample_names));
    }
    if (items.size() == 0) {
        throw InputError("{}: holds no sequences{}", files.files.at(0),
                         files.files.size() > 1 ? ", nor do the other files" : "");
    }
    return loaded;
}

}  // namespace magloom::sequences
