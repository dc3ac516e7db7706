#pragma once

#include <optional>
#include <string_view>

#include "magloom/io/sequence_reader.hpp"

namespace magloom {

/// Adds the whole FASTA or FASTQ records at the start of a text to the batch, and joins their lines in place.
/// Returns the unfinished record at the end, unchanged. `is_last` says that the file ends with the text.
std::string_view split_records(std::string_view text, bool is_last, RecordBatch& batch);

/// Nothing if the text starts like neither FASTQ nor FASTA.
std::optional<bool> starts_as_fastq(std::string_view text);

/// Where a record starts in a text cut from the middle of a file, or npos. Wrapped qualities can mislead it.
std::size_t guess_record_start(std::string_view text, bool is_fastq);

}  // namespace magloom
