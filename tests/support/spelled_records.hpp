#pragma once

#include <optional>
#include <string>
#include <vector>

#include "magloom/io/sequence_sections.hpp"

namespace magloom::test {

/// All records as unwrapped text. Each is packed too, which refuses bad letters.
inline std::string spell_records(SequenceReader& reader) {
    std::string text;
    for (RecordBatch batch; reader.next(batch);) {
        PackedBatch packed;
        for (std::size_t i = 0; i < batch.records.size(); ++i) {
            batch.pack(i, packed);
            batch.records[i].append_to(text, !batch.records[i].qualities.empty());
        }
    }
    return text;
}

/// Nothing if the sections fail.
inline std::optional<std::string> spell_records(SequenceSections sections) {
    std::vector<std::string> parts(sections.size());
    std::string text;
    const auto load = [&](std::size_t i, SequenceReader& reader) { parts[i] = spell_records(reader); };
    if (!sections.read(load, [&](std::size_t i) { text += parts[i]; })) return {};
    return text;
}

}  // namespace magloom::test
