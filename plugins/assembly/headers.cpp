#include "headers.hpp"

#include "magloom/io/sequence_reader.hpp"
#include "magloom/name_joiner.hpp"
#include "magloom/parallel.hpp"
#include "text.hpp"

namespace magloom::assembly {
namespace {

void record(std::string_view header, std::size_t contig, Assembly& assembly) {
    // SPAdes, MEGAHIT, metaMDBG and myloasm.
    for (const char* key : {"_cov_", " multi=", " coverage=", "_depth-"}) {
        if (const float coverage = number_after(header, key); !std::isnan(coverage))
            assembly.coverage[contig] = coverage;
    }
    // metaMDBG, myloasm, Canu and MEGAHIT, whose flag has the bit 2 for a loop.
    for (const char* mark : {" circular=yes", "_circular-yes", " suggestCircular=yes", " flag=2 ", " flag=3 "}) {
        if (header.contains(mark)) assembly.circular[contig] = 1;
    }
    // hifiasm and miniasm end the name of a circle in c, as in s1.ctg000002c.
    const std::string_view name = take_field(header, " \t");
    if (name.size() >= 10 && name.ends_with('c') && name.substr(name.size() - 9, 2) == "tg")
        assembly.circular[contig] = 1;
}

}  // namespace

void add_header_facts(const std::string& fasta, const Items& contigs, Assembly& assembly) {
    if (is_stream(fasta)) {
        for (std::size_t contig = 0; contig < contigs.size(); ++contig) record(contigs.names[contig], contig, assembly);
        return;
    }
    SequenceReader reader(fasta);
    struct Job {
        RecordBatch batch;
        StringTable displaced;
    };
    // Contigs are nearly always in the order of their file, which saves looking their names up.
    const auto record_in_place = [&](Job& job) {
        job.displaced = {};
        std::size_t contig = job.batch.first;
        for (const SequenceRecord& entry : job.batch.records) {
            if (contig < contigs.size() && entry.name() == contigs.names[contig]) {
                record(entry.header, contig, assembly);
            } else {
                job.displaced.push_back(entry.header);
            }
            ++contig;
        }
    };
    StringTable displaced;
    ordered_pipeline<Job>([&](Job& job) { return reader.next(job.batch); }, record_in_place,
                          [&](const Job& job) { displaced.append(job.displaced); });
    if (displaced.empty()) return;
    const NameIndex index(contigs.names);
    for (std::size_t row = 0; row < displaced.size(); ++row) {
        if (const auto contig = index.find(header_name(displaced[row]))) record(displaced[row], *contig, assembly);
    }
}

}  // namespace magloom::assembly
