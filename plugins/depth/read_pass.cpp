#include "read_pass.hpp"

#include "magloom/io/output_file.hpp"
#include "magloom/parallel.hpp"
#include "placer.hpp"

namespace magloom::depth {

Measurements measure_reads(const Items& contigs, const Reads& bases, const std::vector<Sample>& samples,
                           const TallySettings& settings, Context& context) {
    std::vector<std::string> names;
    for (const Sample& sample : samples) {
        names.push_back(sample.name);
        // An outdated sketch is refused now, not after all the samples before it.
        for (const Sample::Run& run : sample.runs) {
            if (run.is_sketch() && !is_stream(run.file)) SketchFileReader{run.file}.position();
        }
    }
    const SeedIndex index(contigs, bases);
    struct Job {
        Parcel parcel;
        Placer placer;
    };
    return measure_samples(contigs, names, settings, [&](std::size_t sample, SampleTally& tally) {
        SampleReader reader(samples[sample], context);
        ordered_pipeline<Job>(
            [&](Job& job) { return reader.next(job.parcel); },
            [&](Job& job) { job.placer.place(index, contigs.lengths, job.parcel.open(), job.parcel.number); },
            [&](Job& job) { job.placer.move_to(tally); });
    });
}

std::uint64_t save_sketch(const Sample& sample, const std::string& path, Context& context) {
    struct Job {
        Parcel parcel;
        std::string block;
        std::size_t reads = 0;
    };
    OutputFile file(path);
    file.write(sketch_file_header());
    std::uint64_t reads = 0;
    SampleReader reader(sample, context);
    ordered_pipeline<Job>([&](Job& job) { return reader.next(job.parcel); },
                          [](Job& job) {
                              const Sketch& sketch = job.parcel.open();
                              job.reads = sketch.reads.size();
                              encode_block(sketch, job.block);
                          },
                          [&](Job& job) {
                              reads += job.reads;
                              file.write(job.block);
                          });
    std::string end_marker;
    encode_block({}, end_marker);
    file.write(end_marker);
    file.close();
    return reads;
}

}  // namespace magloom::depth
