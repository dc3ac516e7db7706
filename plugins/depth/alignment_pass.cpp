#include "alignment_pass.hpp"

#include <htslib/faidx.h>
#include <htslib/sam.h>

#include <mutex>
#include <optional>
#include <utility>

#include "findings.hpp"
#include "magloom/error.hpp"
#include "magloom/io/alignment_file.hpp"
#include "magloom/io/output_file.hpp"
#include "magloom/io/sequence_reader.hpp"
#include "magloom/name_joiner.hpp"
#include "magloom/parallel.hpp"
#include "magloom/sample_names.hpp"

namespace magloom::depth {
namespace {

constexpr std::uint32_t kNoContig = UINT32_MAX;
/// Pairs below this mapping quality say nothing of the insert size.
constexpr std::uint8_t kUniqueQuality = 10;

/// The contig of each of the file's references.
std::vector<std::uint32_t> join_references(const AlignmentFile& file, NameJoiner& joiner) {
    if (file.reference_count() == 0) {
        throw InputError("{}: its header names no contigs; if the reads are not aligned, give them with --reads",
                         file.file().path());
    }
    std::vector<std::uint32_t> contigs(file.reference_count());
    for (std::size_t i = 0; i < contigs.size(); ++i) {
        contigs[i] = joiner.join(file.reference_name(i), file.reference_length(i)).value_or(kNoContig);
    }
    joiner.require_most();
    return contigs;
}

std::vector<std::uint32_t> contigs_missing_from(const std::vector<std::uint32_t>& references, std::size_t count) {
    std::vector<bool> listed(count);
    for (const auto contig : references) {
        if (contig != kNoContig) listed[contig] = true;
    }
    std::vector<std::uint32_t> missing;
    for (std::uint32_t contig = 0; contig < count; ++contig) {
        if (!listed[contig]) missing.push_back(contig);
    }
    return missing;
}

/// htslib wants a plain, evenly wrapped FASTA file with an index beside it, which the user's file need not be or allow.
std::string copy_reference(const std::vector<std::string>& contig_files, const std::string& directory) {
    std::string path = directory + "/cram-reference.fa";
    OutputFile copy(path);
    RecordBatch batch;
    for (const std::string& file : contig_files) {
        for (SequenceReader reader(file); reader.next(batch);) {
            for (const SequenceRecord& record : batch.records) {
                if (!record.bases.empty()) copy.print(">{}\n{}\n", record.name(), record.bases);
            }
        }
    }
    copy.close();
    if (fai_build(path.c_str()) != 0) throw InputError("{}: cannot be indexed as the reference of a CRAM file", path);
    return path;
}

/// Where a mapped record lies. Its divergence is that of MetaBAT's filter: edits over aligned columns.
Placement place(const Alignment& alignment, std::uint32_t contig, std::uint32_t contig_length) {
    std::array<std::uint64_t, 16> bases{};
    std::uint32_t left_clip = 0;
    bool aligned = false;
    for (std::uint32_t i = 0; i < alignment.cigar_size; ++i) {
        const std::uint32_t operation = bam_cigar_op(alignment.cigar(i));
        const std::uint32_t length = bam_cigar_oplen(alignment.cigar(i));
        bases[operation] += length;
        aligned |= operation != BAM_CSOFT_CLIP && operation != BAM_CHARD_CLIP;
        if (!aligned) left_clip += length;
    }
    const std::uint64_t matched = bases[BAM_CMATCH] + bases[BAM_CEQUAL] + bases[BAM_CDIFF];
    const std::uint64_t gaps = bases[BAM_CINS] + bases[BAM_CDEL];
    const std::uint64_t columns = std::max<std::uint64_t>(matched + gaps, 1);
    const std::uint64_t edits =
        std::min<std::uint64_t>(alignment.edit_distance.value_or(gaps + bases[BAM_CDIFF]), columns);
    const std::uint64_t end = alignment.position + matched + bases[BAM_CDEL] + bases[BAM_CREF_SKIP];
    const auto right_clip = static_cast<std::uint32_t>(bases[BAM_CSOFT_CLIP] + bases[BAM_CHARD_CLIP] - left_clip);
    const bool reverse = (alignment.flags & BAM_FREVERSE) != 0;
    const Mate mate = (alignment.flags & BAM_FREAD2) != 0 ? Mate::second : Mate::first;
    return {.contig = contig,
            .begin = static_cast<std::uint32_t>(alignment.position),
            .end = static_cast<std::uint32_t>(std::min<std::uint64_t>(end, contig_length)),
            .bases_before = reverse ? right_clip : left_clip,
            .bases_after = reverse ? left_clip : right_clip,
            .divergence = static_cast<std::uint16_t>((edits * kMaxDivergence + columns - 1) / columns),
            .quality = alignment.quality,
            .reverse = reverse,
            .mate = (alignment.flags & BAM_FPAIRED) != 0 ? mate : Mate::none};
}

/// Appends the stretches that the read has no base opposite to, such as deletions, and returns their number.
std::uint32_t append_gaps(const Alignment& alignment, const Placement& placement, std::vector<Findings::Gap>& gaps) {
    constexpr int kConsumesRead = 1;
    constexpr int kConsumesContig = 2;
    const std::size_t earlier = gaps.size();
    std::uint32_t at = placement.begin;
    for (std::uint32_t i = 0; i < alignment.cigar_size; ++i) {
        const int consumes = bam_cigar_type(bam_cigar_op(alignment.cigar(i)));
        if ((consumes & kConsumesContig) == 0) continue;
        const std::uint32_t reached = std::min(at + bam_cigar_oplen(alignment.cigar(i)), placement.end);
        if ((consumes & kConsumesRead) == 0) gaps.push_back({at, reached});
        at = reached;
    }
    return static_cast<std::uint32_t>(gaps.size() - earlier);
}

/// For a read whose mate lies on the same contig.
void note_insert(const Alignment& alignment, const Placement& placement, Findings& findings) {
    // Measured from the right-hand mate, because aligners disagree on what the TLEN field means.
    const bool opposite = placement.reverse != ((alignment.flags & BAM_FMREVERSE) != 0);
    const bool on_the_right = alignment.mate_position < alignment.position + (placement.reverse ? 1 : 0);
    if (opposite && on_the_right && alignment.quality >= kUniqueQuality) {
        const auto size = static_cast<std::uint32_t>(placement.end - alignment.mate_position);
        findings.inserts.push_back({size, placement.reverse});
    }
}

void note(const Alignment& alignment, const Items& contigs, const std::vector<std::uint32_t>& references,
          Findings& findings) {
    if ((alignment.flags & (BAM_FSECONDARY | BAM_FQCFAIL | BAM_FDUP)) != 0) return;
    const bool primary = (alignment.flags & BAM_FSUPPLEMENTARY) == 0;
    findings.reads += primary;
    if ((alignment.flags & BAM_FUNMAP) != 0 || alignment.reference < 0) return;
    const std::uint32_t contig = references[alignment.reference];
    if (contig == kNoContig || alignment.position < 0 || alignment.position >= contigs.lengths[contig]) return;
    findings.placed_reads += primary;

    const Placement placement = place(alignment, contig, contigs.lengths[contig]);
    const bool single = placement.mate == Mate::none;
    const bool has_mate = !single && primary && (alignment.flags & BAM_FMUNMAP) == 0 && alignment.mate_reference >= 0;
    const bool mate_elsewhere = has_mate && alignment.mate_reference != alignment.reference;
    if (has_mate && !mate_elsewhere) note_insert(alignment, placement, findings);
    const std::uint64_t fragment = single || mate_elsewhere ? std::hash<std::string_view>()(alignment.name) : 0;
    findings.found.push_back({fragment, placement, mate_elsewhere, append_gaps(alignment, placement, findings.gaps)});
}

void tally_file(AlignmentFile& file, const Items& contigs, const std::vector<std::uint32_t>& references,
                SampleTally& tally, Context& context) {
    constexpr std::size_t kHeld = 2048;
    PerWorker<Findings> all_findings;
    std::mutex tally_mutex;
    std::uint64_t reported = 0;
    const auto hand_in = [&](Findings& findings) {
        const std::scoped_lock lock(tally_mutex);
        findings.move_to(tally);
        const std::uint64_t position = file.file().position();
        context.advance(position - std::exchange(reported, position));
    };
    file.for_each_in_parallel([&](const Alignment& alignment) {
        Findings& findings = all_findings.local();
        note(alignment, contigs, references, findings);
        if (findings.found.size() + findings.gaps.size() >= kHeld) hand_in(findings);
    });
    all_findings.for_each(hand_in);
}

/// Messages come in the order of the files, whatever the threads. A pipe cannot be opened twice, and is checked later.
void check_headers(const Items& contigs, const std::vector<std::string>& files, Context& context) {
    struct Job {
        const std::string* path;
        std::optional<NameJoiner> joiner;
    };
    auto next = files.begin();
    ordered_pipeline<Job>(
        [&](Job& job) {
            next = std::find_if_not(next, files.end(), is_stream);
            job.path = next == files.end() ? nullptr : &*next++;
            return job.path != nullptr;
        },
        [&](Job& job) {
            join_references(AlignmentFile(InputFile(*job.path), 1), job.joiner.emplace(contigs, *job.path));
        },
        [&](Job& job) {
            if (job.joiner) job.joiner->require_most(context);
            job.joiner.reset();
        });
}

}  // namespace

Measurements measure_alignments(const Items& contigs, const std::vector<std::string>& contig_files,
                                const std::vector<std::string>& files, const TallySettings& settings,
                                Context& context) {
    check_headers(contigs, files, context);
    std::mutex reference_mutex;
    std::string reference;
    const auto decoders = static_cast<unsigned>((worker_count() + files.size() - 1) / files.size());
    return measure_samples(contigs, distinct_file_names(files), settings, [&](std::size_t sample, SampleTally& tally) {
        AlignmentFile file(InputFile(files[sample]), decoders);
        NameJoiner joiner(contigs, files[sample]);
        const std::vector<std::uint32_t> references = join_references(file, joiner);
        tally.absent_contigs = contigs_missing_from(references, contigs.size());
        if (file.is_cram() && !contig_files.empty()) {
            const std::scoped_lock lock(reference_mutex);
            if (reference.empty()) reference = copy_reference(contig_files, settings.room.scratch_directory);
            file.use_reference(reference);
        }
        tally_file(file, contigs, references, tally, context);
    });
}

}  // namespace magloom::depth
