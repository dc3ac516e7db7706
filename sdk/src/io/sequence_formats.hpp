#pragma once

#include <memory>

#include "magloom/io/input_file.hpp"
#include "magloom/io/sequence_reader.hpp"

namespace magloom {

/// Small enough that a batch is still in the core's cache when it is packed.
inline constexpr std::size_t kBatchBytes = std::size_t{1} << 20;

class SequenceReader::Format {
public:
    virtual ~Format() = default;
    /// Adds at least one record to an empty batch, unless the file has ended.
    virtual void fill(RecordBatch& batch) = 0;
    virtual const InputFile& file() const = 0;
    virtual std::uint64_t position() const { return file().position(); }
};

/// A section of a file ends with the first letter of the next section's first record. If its own records do not lead
/// up to that letter, the cut was wrong.
enum class TextEnd : bool { file, next_record };

std::unique_ptr<SequenceReader::Format> open_fastx(InputFile file, TextEnd end);
std::unique_ptr<SequenceReader::Format> open_alignment_sequences(InputFile file);

/// Throws InputError("FILE, record N (NAME): CAUSE").
[[noreturn]] void refuse_record(const RecordBatch& batch, std::size_t record, std::string_view header,
                                std::string_view cause);
/// Refuses the record if it has more than kMaxSequenceLength bases.
void limit_length(const RecordBatch& batch, std::size_t record, std::string_view header, std::size_t bases);

}  // namespace magloom
