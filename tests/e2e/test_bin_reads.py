"""bin-reads on invented communities."""

import json
import random

import pytest

from driver import records, results, run, table


def simulate(folder, *settings):
    run("simulate", "-o", folder, "--samples", 0, *settings)
    return records(folder / "reads.fastq")


def write_fasta(path, reads):
    path.write_text("".join(f">{name}\n{bases}\n" for name, bases, *_ in reads))
    return path


def scores(out, data, reads, *words):
    run("bin-reads", "--reads", *reads, "--truth", data / "reads.truth.tsv", "--no-sequences", "-o", out, *words)
    return json.loads((out / "scores.json").read_text())


def summary(out):
    header, *rows = table(out / "summary.tsv")
    return [dict(zip(header, row)) for row in rows]


@pytest.mark.parametrize("error_rate", [0.001, 0.05, 0.13])
def test_any_error_rate_needs_neither_an_option_nor_qualities(tmp_path, error_rate):
    file = write_fasta(tmp_path / "reads.fa", simulate(tmp_path, "--error-rate", error_rate))
    assert scores(tmp_path / "out", tmp_path, [file])["f1_bp"] > 98
    assert [float(row["genome_size"]) for row in summary(tmp_path / "out")] == pytest.approx([250_000] * 4, rel=0.4)


def test_accurate_and_noisy_runs_share_their_bins(tmp_path):
    files, truth = [], []
    for error_rate in (0.001, 0.12):
        data = tmp_path / str(error_rate)
        reads = simulate(data, "--error-rate", error_rate)
        files.append(write_fasta(data / "reads.fa", [(f"{error_rate}{name}", bases) for name, bases, _ in reads]))
        truth += [str(error_rate) + "\t".join(row) + "\n" for row in table(data / "reads.truth.tsv")]
    (tmp_path / "reads.truth.tsv").write_text("".join(truth))
    assert scores(tmp_path / "out", tmp_path, files)["f1_bp"] > 98


@pytest.mark.parametrize("genomes, least, most", [(1, 30, 30), (2, 15, 550)])
def test_no_genome_is_split(tmp_path, genomes, least, most):
    simulate(tmp_path, "--genomes", genomes, "--least-depth", least, "--most-depth", most, "--genome-length", 80_000)
    assert scores(tmp_path / "out", tmp_path, [tmp_path / "reads.fastq"])["f1_bp"] > 99
    assert len(summary(tmp_path / "out")) == genomes


def test_junk_stays_unbinned_and_short_reads_are_placed(community, tmp_path):
    reads = records(community / "reads.fastq")
    draw = random.Random(1)
    junk = [(f"junk{i}", "".join(draw.choices("ACGT", k=4000)) if i % 2 else "AAC" * 900) for i in range(100)]
    short = [(f"short:{name}", bases[:700]) for name, bases, _ in reads[:200]]
    run("bin-reads", "--reads", write_fasta(tmp_path / "reads.fa", reads + junk + short), "-o", tmp_path / "out")
    bins = dict(table(tmp_path / "out/membership.tsv"))
    assert not any(name in bins for name, _ in junk)
    assert sum(bins.get(name, "") == bins.get(name.removeprefix("short:")) for name, _ in short) > 180


def test_each_sample_has_its_own_depth(community, tmp_path):
    reads = records(community / "reads.fastq")
    write_fasta(tmp_path / "a.fa", reads[::4])
    write_fasta(tmp_path / "b.fa", [read for i, read in enumerate(reads) if i % 4])
    (tmp_path / "sheet.tsv").write_text(f"thin\t{tmp_path}/a.fa\nthick\t{tmp_path}/b.fa\n")
    run("bin-reads", "--sample-sheet", tmp_path / "sheet.tsv", "-o", tmp_path / "out")
    ratios = [float(row["depth_thick"]) / float(row["depth_thin"]) for row in summary(tmp_path / "out")]
    assert ratios == pytest.approx([3] * 4, rel=0.35)


def test_a_shallow_sample_is_binned_by_composition_with_a_warning(tmp_path):
    simulate(tmp_path, "--genome-length", 4_000_000, "--least-depth", 0.1, "--most-depth", 0.15)
    assert scores(tmp_path / "out", tmp_path, [tmp_path / "reads.fastq"])["f1_bp"] > 85
    assert "rest mostly on composition" in (tmp_path / "out/run.json").read_text()


def test_a_memory_limit_does_not_change_the_result(tmp_path):
    simulate(tmp_path, "--error-rate", 0.1)
    for memory in ("64M", "8G"):
        scores(tmp_path / memory, tmp_path, [tmp_path / "reads.fastq"], "--memory", memory)
    assert results(tmp_path / "64M") == results(tmp_path / "8G")
