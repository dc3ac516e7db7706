#include "magloom/io/sequence_sections.hpp"

#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

#include "cutter.hpp"
#include "fastx_records.hpp"
#include "input_state.hpp"
#include "magloom/error.hpp"
#include "magloom/io/line_reader.hpp"
#include "magloom/parallel.hpp"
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

std::string first_letters(SectionText& text) {
    std::string start(256, 0);
    start.resize(text.read(start.data(), start.size()));
    return start;
}

/// How much text comes before the first record.
std::optional<std::size_t> find_lead(SectionText& text, bool is_fastq) {
    std::string lead;
    for (std::size_t size = kMostSeamReach >> 10; size <= kMostSeamReach; size *= 2) {
        const std::size_t known = lead.size();
        lead.resize(size);
        lead.resize(known + text.read(lead.data() + known, size - known));
        const std::size_t start = guess_record_start(lead, is_fastq);
        if (start != std::string_view::npos) return start;
    }
    return {};
}

/// A section's text from its first record on, and then that of the next, up to the first letter of a record.
class WholeRecords final : public SectionText {
public:
    WholeRecords(std::unique_ptr<SectionText> text, std::size_t lead, const std::atomic<bool>& is_given_up)
        : text_(std::move(text)), is_given_up_(is_given_up) {
        std::string skipped(lead, 0);
        if (text_->read(skipped.data(), lead) < lead) throw InputError("no record starts here");
    }

    void end_in(std::unique_ptr<SectionText> next, std::size_t lead) {
        next_ = std::move(next);
        left_in_next_ = lead + 1;
    }

    std::size_t read(char* buffer, std::size_t size) override {
        if (is_given_up_) throw InputError("another section has failed");
        const std::size_t own = text_->read(buffer, size);
        const std::size_t lent = next_ ? next_->read(buffer + own, std::min(size - own, left_in_next_)) : 0;
        left_in_next_ -= lent;
        return own + lent;
    }
    std::uint64_t position() const override { return text_->position(); }

private:
    std::unique_ptr<SectionText> text_;
    std::unique_ptr<SectionText> next_;
    std::size_t left_in_next_ = 0;
    const std::atomic<bool>& is_given_up_;
};

}  // namespace

struct SequenceSections::State {
    struct Seam {
        Cut cut;
        std::size_t lead = 0;
    };

    /// Finds all seams, or none.
    void find_seams(const std::vector<std::uint64_t>& starts, std::uint64_t reach, bool is_plain) try {
        const auto is_fastq = starts_as_fastq(without_bom(first_letters(*cutter->peek({}))));
        // In gzipped FASTA, copies from a window hardly ever die out.
        if (!is_fastq || (!*is_fastq && !is_plain)) return;
        std::vector<Seam> found(starts.size());
        parallel_for(found.size() - 1, [&](std::size_t i) {
            auto cut = cutter->find_cut(starts[i + 1], reach);
            const auto lead = cut ? find_lead(*cutter->peek(*cut), *is_fastq) : std::nullopt;
            if (!cut || !lead) throw InputError("there is no seam here");
            found[i + 1] = {std::move(*cut), *lead};
        });
        seams = std::move(found);
    } catch (const InputError&) {
        // One reader takes the whole file.
    }

    SequenceReader open(std::size_t section) {
        const Seam* const next = section + 1 < seams.size() ? &seams[section + 1] : nullptr;
        auto text =
            std::make_unique<WholeRecords>(cutter->open(section, seams[section].cut, next ? next->cut.bit : kEndOfFile),
                                           seams[section].lead, is_given_up);
        if (next) text->end_in(cutter->peek(next->cut), next->lead);
        auto file = std::make_unique<InputFile::State>();
        file->path = path;
        file->section = std::move(text);
        return SequenceReader(open_fastx(InputFile(std::move(file)), next ? TextEnd::next_record : TextEnd::file));
    }

    std::string path;
    std::unique_ptr<Cutter> cutter;
    std::vector<Seam> seams;
    std::atomic<bool> is_given_up = false;
};

SequenceSections::SequenceSections(const InputFile& file, std::size_t threads, std::uint64_t least_bytes)
    : state_(std::make_unique<State>()) {
    const std::uint64_t file_size = stored_size(file.path());
    least_bytes = std::max<std::uint64_t>(least_bytes, 1);
    threads = std::min<std::uint64_t>(threads, file_size / least_bytes);
    if (threads < 2 || file.holds_alignments()) return;
    state_->path = file.path();
    state_->cutter = file.state_->cutter();
    // A search may be in vain, so it is kept short. It also ends within its section, which keeps the cuts in order.
    const std::uint64_t reach = std::min({file_size / threads / 8, kMostSeamReach, least_bytes - 1});
    if (state_->cutter)
        state_->find_seams(plan_sections(file_size, threads, least_bytes), reach, file.plain_size() > 0);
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
        } catch (...) {
            state_->is_given_up = true;
            throw;
        }
    };
    // Unlike a loop, this starts the sections in order, and so the longest first.
    ordered_pipeline<std::size_t>(take_next, load_or_give_up, collect, size());
    return state_->cutter->confirm();
} catch (const InputError&) {
    return false;
}

}  // namespace magloom
