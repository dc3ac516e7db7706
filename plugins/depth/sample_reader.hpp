#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "magloom/artifacts/paths.hpp"
#include "magloom/context.hpp"
#include "magloom/io/sequence_reader.hpp"
#include "mate_pipes.hpp"
#include "seeds.hpp"
#include "sketch_file.hpp"

namespace magloom::depth {

struct Sample {
    /// A saved sketch, a file of single or interleaved reads, or a file of reads and that of their mates.
    struct Run {
        std::string file;
        std::optional<std::string> mate_file = {};

        bool is_sketch() const;
    };

    std::string name;
    std::vector<Run> runs;
};

/// The samples in order of first mention. If the paths name none, each file is one.
std::vector<Sample> samples_of(const Paths& paths);

/// About a megabase of a sample, as taken from its files.
class Parcel {
public:
    /// Does the work that threads can share: checks and sketches the reads, or decodes their saved sketch.
    const Sketch& open();

    /// The number of the sample's parcels before this one, which is the same for reads and for their saved sketch.
    std::uint64_t number = 0;

private:
    friend class SampleReader;
    struct Entry {
        const RecordBatch* batch;
        std::uint32_t record;
        Mate mate;

        const SequenceRecord* read() const { return &batch->records[record]; }
    };

    const Sample::Run* run_ = nullptr;
    std::vector<Entry> entries_;
    std::vector<std::shared_ptr<const RecordBatch>> batches_;  ///< Keeps those of the entries alive.
    std::string block_;
    PackedBatch packed_;
    Sketch sketch_;
};

/// Streams a sample as the first phase of ordered_pipeline(), and advances the context's progress by bytes read.
class SampleReader {
public:
    SampleReader(const Sample& sample, Context& context);
    ~SampleReader();

    /// False at the end of the sample.
    bool next(Parcel& parcel);

private:
    class Cursor;
    bool fill(Parcel& parcel);
    void open(const Sample::Run& run);
    bool has_fragment();
    std::size_t take_fragment(Parcel& parcel);

    const Sample& sample_;
    Context& context_;
    std::size_t run_ = 0;
    std::uint64_t parcels_ = 0;
    std::uint64_t reported_ = 0;
    std::optional<SketchFileReader> saved_;
    std::unique_ptr<Cursor> reads_;
    std::unique_ptr<Cursor> mates_;
    std::optional<MatePipes> pipes_;  ///< Ends before the cursors, whose SAM or CRAM decoders may wait on it.
};

}  // namespace magloom::depth
