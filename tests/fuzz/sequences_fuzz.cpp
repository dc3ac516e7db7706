#include <optional>

#include "fuzz_file.hpp"
#include "magloom/io/input_file.hpp"
#include "magloom/io/sequence_sections.hpp"
#include "magloom/parallel.hpp"
#include "support/spelled_records.hpp"

// FASTA and FASTQ, plain or compressed. Sections that succeed must give what one reader gives.
// Alignments are htslib's to parse.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace magloom;
    std::optional<std::string> in_sections, whole;
    test::parse_as_file(test::as_text(data, size), [&](const std::string& path) {
        InputFile file(path);
        if (file.holds_alignments()) return;
        with_threads(1,
                     [&] { in_sections = test::spell_records(SequenceSections(file, 2, 1 + size / (2 + size % 8))); });
        SequenceReader reader(std::move(file));
        whole = test::spell_records(reader);
    });
    if (in_sections && in_sections != whole) std::abort();
    return 0;
}
