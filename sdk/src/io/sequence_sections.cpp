#include "magloom/io/sequence_sections.hpp"

#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

#include "fastx_records.hpp"
#include "input_state.hpp"
#include "magloom/error.hpp"
#include "magloom/io/line_reader.hpp"
#include "magloom/parallel.hpp"
#include "sections.hpp"
#include "sequence_formats.hpp"

namespace magloom {
namespace {

/// How far a cut, and then a record's start, is looked for. Long reads in gzip take less than a megabyte.
constexpr std::size_t kMostSeamReach = std::size_t{4} << 20;

/// The bytes at which the sections start. They come in waves of one for each thread. Each wave takes most of what is
/// left, so that there are few cuts, and yet short sections at the end to even out the threads.
std::vector<std::uint64_t> plan_sections(std::uint64_t file_size, std::size_t threads, std::uint64_t least_bytes) {
    std::vector<std::uint64_t> starts;
    for (std::uint64_t start = 0;;) {
        const std::uint64_t share = (file_size - start) / threads;
        const bool is_last_wave = share / 4 < least_bytes;
        for (std::size_t i = 0; i < threads; ++i) {
            starts.push_back(start);
            start += is_last_wave ? share : share / 4 * 3;
        }
        if (is_last_wave) return starts;
    }
}

/// Nothing if the text starts like neither FASTQ nor FASTA.
std::optional<bool> starts_as_fastq(SectionText& text) {
    std::string start(256, 0);
    start.resize(text.read(start.data(), start.size()));
    const std::string_view letters = without_bom(start);
    const std::size_t first = letters.find_first_not_of(" \t\r\n");
    if (first == std::string_view::npos || !std::string_view("@>").contains(letters[first])) return {};
    return letters[first] == '@';
}

std::optional<std::string> find_lead(SectionText& text, bool is_fastq) {
    std::string lead;
    for (std::size_t size = kMostSeamReach >> 10; size <= kMostSeamReach; size *= 2) {
        const std::size_t known = lead.size();
        lead.resize(size);
        lead.resize(known + text.read(lead.data() + known, size - known));
        const std::size_t start = guess_record_start(lead, is_fastq);
        if (start != std::string_view::npos) return lead.substr(0, start + 1);
    }
    return {};
}

/// A section's text from its first record on, and then the lead of the next section.
class WholeRecords final : public SectionText {
public:
    WholeRecords(std::unique_ptr<SectionText> text, std::string_view lead, std::string_view next_lead,
                 const std::atomic<bool>& is_given_up)
        : text_(std::move(text)), next_lead_(next_lead), is_given_up_(is_given_up) {
        std::string skipped(std::max<std::size_t>(1, lead.size()) - 1, 0);
        if (text_->read(skipped.data(), skipped.size()) < skipped.size()) throw InputError("no record starts here");
    }

    std::size_t read(char* buffer, std::size_t size) override {
        if (is_given_up_) throw InputError("another section has failed");
        const std::size_t own = text_->read(buffer, size);
        const std::size_t lent = next_lead_.copy(buffer + own, size - own);
        next_lead_.remove_prefix(lent);
        return own + lent;
    }
    std::uint64_t position() const override { return text_->position(); }

private:
    std::unique_ptr<SectionText> text_;
    std::string_view next_lead_;
    const std::atomic<bool>& is_given_up_;
};

}  // namespace

struct SequenceSections::State {
    struct Seam {
        Cut cut;
        std::string lead;  ///< The text from the cut to the '>' or '@' of a record, with that letter.
    };

    /// Finds all seams, or none.
    void find_seams(const std::vector<std::uint64_t>& starts, std::uint64_t reach) try {
        const auto is_fastq = starts_as_fastq(*sections->peek({}));
        if (!is_fastq) return;
        if (!*is_fastq) reach = 0;  // In gzipped FASTA, copies from a window hardly ever die out.
        std::vector<Seam> found(starts.size());
        parallel_for(found.size() - 1, [&](std::size_t i) {
            auto cut = sections->find_cut(starts[i + 1], reach);
            auto lead = cut ? find_lead(*sections->peek(*cut), *is_fastq) : std::nullopt;
            if (!cut || !lead) throw InputError("there is no seam here");
            found[i + 1] = {std::move(*cut), std::move(*lead)};
        });
        seams = std::move(found);
    } catch (const InputError&) {
        // One reader takes the whole file.
    }

    SequenceReader open(std::size_t section) {
        const bool is_last = section + 1 == seams.size();
        const Seam& seam = seams[section];
        auto file = std::make_unique<InputFile::State>();
        file->path = path;
        file->section = std::make_unique<WholeRecords>(
            sections->open(section, seam.cut, is_last ? GzipInflater::kEndOfFile : seams[section + 1].cut.bit),
            seam.lead, is_last ? std::string_view() : seams[section + 1].lead, is_given_up);
        return SequenceReader(open_fastx(InputFile(std::move(file)), is_last ? TextEnd::file : TextEnd::next_record));
    }

    std::string path;
    std::unique_ptr<Sections> sections;
    std::vector<Seam> seams;
    std::atomic<bool> is_given_up = false;
};

SequenceSections::SequenceSections(const InputFile& file, std::size_t threads, std::uint64_t least_bytes)
    : state_(std::make_unique<State>()) {
    const std::uint64_t file_size = stored_size(file.path());
    threads = std::min<std::uint64_t>(threads, file_size / least_bytes);
    if (threads < 2 || file.holds_alignments()) return;
    state_->path = file.path();
    state_->sections = file.state_->sections();
    // A search may be in vain, so it is kept short. It also ends within its section, which keeps the cuts in order.
    const std::uint64_t reach = std::min({file_size / threads / 8, kMostSeamReach, least_bytes - 1});
    if (state_->sections) state_->find_seams(plan_sections(file_size, threads, least_bytes), reach);
}

SequenceSections::~SequenceSections() = default;

std::size_t SequenceSections::size() const { return state_->seams.size(); }

bool SequenceSections::read(const std::function<void(std::size_t, SequenceReader&)>& load,
                            const std::function<void(std::size_t)>& collect) try {
    if (size() == 0) return false;
    std::size_t next = 0;
    const auto take_next = [&](std::size_t& section) { return (section = next++) < size(); };
    const auto load_or_give_up = [&](std::size_t section) {
        try {
            SequenceReader reader = state_->open(section);
            load(section, reader);
        } catch (const InputError&) {
            state_->is_given_up = true;
            throw;
        }
    };
    // Unlike a loop, this starts the sections in order, and so the longest first.
    ordered_pipeline<std::size_t>(take_next, load_or_give_up, collect, size());
    return state_->sections->confirm();
} catch (const InputError&) {
    return false;
}

}  // namespace magloom
