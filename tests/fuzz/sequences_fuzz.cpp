#include "fuzz_file.hpp"
#include "magloom/io/input_file.hpp"
#include "magloom/io/sequence_reader.hpp"

// FASTA and FASTQ, plain or compressed. Alignments are htslib's to parse.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace magloom;
    test::parse_as_file(test::as_text(data, size), [](const std::string& path) {
        if (InputFile(path).holds_alignments()) return;
        SequenceReader reader(path);
        for (RecordBatch batch; reader.next(batch);) {
            PackedBatch packed;
            for (std::size_t record = 0; record < batch.records.size(); ++record) batch.pack(record, packed);
        }
    });
    return 0;
}
