#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "magloom/io/sequence_reader.hpp"

namespace magloom {

/// A large FASTA or FASTQ file, cut into long sections of whole records. A thread that reads a section alone keeps the
/// text in its cache and waits for no other, so this gains more from threads than one SequenceReader.
/// The cuts are guesses, which only the whole reading confirms. So it suits results that can be thrown away.
class SequenceSections {
public:
    /// Plans for `threads` at once, with about `least_bytes` of the file in a section, or more. `file` must be unread,
    /// and outlive this object. It stays unread, but any bookmarks asked of it are left.
    SequenceSections(const InputFile& file, std::size_t threads, std::uint64_t least_bytes = std::uint64_t{8} << 20);
    ~SequenceSections();

    /// 0 for a small file, a pipe, bgzip, gzip of anything but long reads in FASTQ, and wherever a cut finds no record
    /// within 4 MiB.
    std::size_t size() const;

    /// Calls load(section, reader) side by side, and after each collect(section), in order. `load` must read to the
    /// end. False if there are no sections, a cut proves wrong or anything throws InputError. Then drop what was
    /// loaded, and give the file to a SequenceReader, which meets any true fault again and knows its record's number.
    bool read(const std::function<void(std::size_t section, SequenceReader& reader)>& load,
              const std::function<void(std::size_t section)>& collect);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace magloom
