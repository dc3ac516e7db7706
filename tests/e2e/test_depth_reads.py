"""Depth and links from reads and from saved sketches."""

import gzip
import os
import subprocess
import threading

import pytest

from depth_cases import (CONTIGS, depth_columns, draw_pairs, fastq_records, link_counts, log_of, make_contigs, refusal,
                         true_depth, true_links, write_fasta, write_mates, write_sam)

# Enough for several batches of reads.
GUT = draw_pairs(1, 12_000)
SKIN = draw_pairs(2)


@pytest.fixture
def contigs(tmp_path):
    return write_fasta(tmp_path / "contigs.fa", CONTIGS)


def tables(folder):
    return [(folder / name).read_text() for name in ("depth.tsv", "links.tsv")]


def test_reads_give_nearly_the_true_depth_and_links(tmp_path, contigs):
    files = write_mates(tmp_path / "gut", GUT) + write_mates(tmp_path / "skin", SKIN)
    log_of("depth", tmp_path / "out", "--contigs", contigs, "--reads", *files[::-1])
    columns = depth_columns(tmp_path / "out")
    assert list(columns) == ["skin", "gut"]
    for sample, pairs in (("gut", GUT), ("skin", SKIN)):
        for contig, (mean, _) in true_depth(pairs).items():
            assert columns[sample][contig][0] == pytest.approx(mean, rel=0.01)
    assert link_counts(tmp_path / "out") == pytest.approx(true_links(GUT + SKIN), rel=0.05)


def test_every_way_to_give_a_sample_gives_the_same_bytes(tmp_path, contigs):
    mates = write_mates(tmp_path / "gut", GUT)
    log_of("depth", tmp_path / "expected", "--contigs", contigs, "--reads", *mates, "-t", 1)
    log_of("sketch", tmp_path / "one", "--reads", *mates, "-t", 1)
    log_of("sketch", tmp_path / "four", "--reads", *mates, "-t", 4)
    assert (tmp_path / "one/gut.sketch").read_bytes() == (tmp_path / "four/gut.sketch").read_bytes()

    interleaved = "".join(first + second for first, second in zip(fastq_records(GUT, 1), fastq_records(GUT, 2)))
    (tmp_path / "gut.fq.gz").write_bytes(gzip.compress(interleaved.encode(), 1))
    (tmp_path / "pairs.csv").write_text("sample,fastq_1,fastq_2\ngut,gut_R1.fastq,gut_R2.fastq\n")
    (tmp_path / "sketch.tsv").write_text("gut\tone/gut.sketch\n")
    for flag, file in (("--reads", "gut.fq.gz"), ("--sketches", "one/gut.sketch"), ("--sample-sheet", "pairs.csv"),
                       ("--sample-sheet", "sketch.tsv")):
        log_of("depth", tmp_path / "out", "--contigs", contigs, flag, tmp_path / file, "-t", 3)
        assert tables(tmp_path / "out") == tables(tmp_path / "expected"), file


def named_pipes(folder):
    folder.mkdir()
    pipes = [folder / f"gut_R{mate}.fastq" for mate in (1, 2)]
    for pipe in pipes:
        os.mkfifo(pipe)
    return pipes


@pytest.mark.parametrize("threads, records_at_once", [(1, 1), (3, 75_000)])
def test_one_program_may_write_both_mates_into_named_pipes(tmp_path, threads, records_at_once):
    pairs = GUT * 14  # 75,000 records are over 16 MB.
    log_of("sketch", tmp_path / "expected", "--reads", *write_mates(tmp_path / "gut", pairs))
    pipes = named_pipes(tmp_path / "pipes")

    def write():
        with pipes[1].open("w") as second, pipes[0].open("w") as first:
            for at in range(0, len(pairs), records_at_once):
                for mate, file in ((2, second), (1, first)):
                    file.writelines(fastq_records(pairs[at:at + records_at_once], mate))

    threading.Thread(target=write, daemon=True).start()
    log_of("sketch", tmp_path / "out", "--reads", *pipes, "-t", threads)
    assert (tmp_path / "out/gut.sketch").read_bytes() == (tmp_path / "expected/gut.sketch").read_bytes()


def test_a_fault_in_a_named_pipe_is_reported_while_its_mate_is_still_open(tmp_path):
    pipes = named_pipes(tmp_path / "pipes")
    mates = write_mates(tmp_path / "gut", GUT)
    mates[0].write_text("".join(fastq_records(GUT[:7], 1)) + "stray text\n")
    script = 'exec 3> "$2"; cat "$3" > "$1"; bgzip -c "$4" >&3; exec sleep 600'
    with subprocess.Popen(["bash", "-c", script, "bash", *pipes, *mates]) as writer:
        try:
            assert f"{pipes[0]}, record 8" in refusal("sketch", tmp_path / "out", "--reads", *pipes, "-t", 2)
        finally:
            writer.kill()


def test_a_sample_given_as_alignments_and_as_reads_counts_once(tmp_path, contigs):
    log_of("depth", tmp_path / "out", "--contigs", contigs, "--bam", write_sam(tmp_path / "skin.sorted.sam", SKIN),
           "--reads", *write_mates(tmp_path / "skin", SKIN))
    assert list(depth_columns(tmp_path / "out")) == ["skin.sorted.sam"]
    assert link_counts(tmp_path / "out") == true_links(SKIN)


@pytest.mark.parametrize("lost, evidence", [(-1, "no read"), (7, "record 8")])
def test_mates_out_of_step_are_refused(tmp_path, contigs, lost, evidence):
    mates = write_mates(tmp_path / "skin", SKIN)
    records = fastq_records(SKIN, 2)
    del records[lost]
    mates[1].write_text("".join(records))
    message = refusal("depth", tmp_path / "out", "--contigs", contigs, "--reads", *mates)
    assert "out of step" in message and evidence in message


def test_reads_of_another_assembly_are_refused(tmp_path):
    others = write_fasta(tmp_path / "others.fa", make_contigs(seed=2))
    mates = write_mates(tmp_path / "skin", SKIN)
    assert "do not belong together" in refusal("depth", tmp_path / "out", "--contigs", others, "--reads", *mates)


def test_a_sketch_of_another_version_or_cut_short_is_refused(tmp_path, contigs):
    log_of("sketch", tmp_path / "saved", "--reads", *write_mates(tmp_path / "skin", SKIN), "--sample", "renamed")
    whole = (tmp_path / "saved/renamed.sketch").read_bytes()
    for content, cause in ((whole.replace(b"\n\1", b"\n\2", 1), "version 2"), (whole[:-8], "cut short"),
                           (b">read\nACGT\n", "is not a sketch")):
        (tmp_path / "bad.sketch").write_bytes(content)
        assert cause in refusal("depth", tmp_path / "out", "--contigs", contigs, "--sketches", tmp_path / "bad.sketch")


def test_a_file_that_a_sheet_lists_twice_is_refused(tmp_path, contigs):
    write_mates(tmp_path / "skin", SKIN)
    (tmp_path / "sheet.tsv").write_text("skin\tskin_R1.fastq\ngut\t./skin_R1.fastq\n")
    assert "twice" in refusal("depth", tmp_path / "out", "--contigs", contigs, "--sample-sheet", tmp_path / "sheet.tsv")


def test_sketches_add_up_in_a_folder(tmp_path):
    folder = tmp_path / "saved"
    mates = write_mates(tmp_path / "skin", SKIN)
    for sample, files in (("a", mates), ("b", mates), ("c", mates), ("a", mates[:1])):
        log_of("sketch", folder, "--reads", *files, "--sample", sample)
    sizes = {file.stem: file.stat().st_size for file in folder.glob("*.sketch")}
    assert sizes["a"] < sizes["b"] == sizes["c"]
