#include <optional>
#include <vector>

#include "fuzz_file.hpp"
#include "magloom/io/input_file.hpp"
#include "magloom/io/sequence_sections.hpp"
#include "magloom/parallel.hpp"

namespace {

using namespace magloom;

std::string spell_records(SequenceReader& reader) {
    std::string text;
    for (RecordBatch batch; reader.next(batch);) {
        PackedBatch packed;
        for (std::size_t record = 0; record < batch.records.size(); ++record) {
            batch.pack(record, packed);
            batch.records[record].append_to(text, true);
        }
    }
    return text;
}

}  // namespace

// FASTA and FASTQ, plain or compressed. Sections that succeed must give what one reader gives.
// Alignments are htslib's to parse.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::optional<std::string> in_sections, whole;
    test::parse_as_file(test::as_text(data, size), [&](const std::string& path) {
        InputFile file(path);
        if (file.holds_alignments()) return;
        with_threads(1, [&] {
            SequenceSections sections(file, 2, 1 + size / (2 + size % 8));
            std::vector<std::string> parts(sections.size());
            std::string text;
            const auto load = [&](std::size_t i, SequenceReader& reader) { parts[i] = spell_records(reader); };
            if (sections.read(load, [&](std::size_t i) { text += parts[i]; })) in_sections = text;
        });
        SequenceReader reader(std::move(file));
        whole = spell_records(reader);
    });
    if (in_sections && in_sections != whole) std::abort();
    return 0;
}
