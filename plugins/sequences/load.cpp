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

void append(const Job& job, Loaded& loaded) {
    Items& items = loaded.items;
    if (items.size() + job.text.records.size() > kMostSequences) {
        throw InputError("{}: there are more than {} sequences", job.text.path, kMostSequences);
    }
    for (const SequenceRecord& record : job.text.records) {
        items.names.push_back(record.name());
        items.lengths.push_back(static_cast<std::uint32_t>(record.bases.size()));
    }
    items.gc.insert(items.gc.end(), job.gc.begin(), job.gc.end());
    items.error_rates.insert(items.error_rates.end(), job.error_rates.begin(), job.error_rates.end());
    loaded.reads.append(job.packed);
}

void load_file(const std::string& path, const LoadOptions& options, Loaded& loaded, Context& context) {
    std::optional<OutputFile> copy;
    loaded.replayable.files.push_back(path);
    if (options.keep_pipes && is_stream(path)) {
        loaded.replayable.files.back() =
            fmt::format("{}/pipe-{:x}-{}", context.scratch_directory(), context.seed(), loaded.first_items.size());
        copy.emplace(loaded.replayable.files.back());
    }
    SequenceReader reader(path);
    std::uint64_t position = 0;
    std::string text;
    const auto read = [&](Job& job) {
        const std::uint64_t before = std::exchange(position, reader.position());
        context.advance(position - before);
        return reader.next(job.text);
    };
    const auto store = [&](const Job& job) {
        append(job, loaded);
        if (!copy) return;
        text.clear();
        for (const SequenceRecord& record : job.text.records) record.append_to(text, !record.qualities.empty());
        copy->write(text);
    };
    ordered_pipeline<Job>(
        read, [&](Job& job) { job.pack(options.min_length); }, store);
    if (copy) copy->close();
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

    Items& items = loaded.items;
    for (std::size_t file = 0; file < files.files.size(); ++file) {
        loaded.first_items.push_back(items.size());
        load_file(files.files[file], options, loaded, context);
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
