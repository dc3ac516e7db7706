#!/usr/bin/env python3
"""Depth and links: speed and agreement beside samtools, MetaBAT's counter and bwa. See docs/benchmarks/depth.md."""

import itertools
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from common import THREADS, case, print_table, run_parts, run_pipeline, score, timed

CASES = ("gut20-spades", "gut20-megahit")
BWA_SHARE = 10


def bams(folder: Path) -> list[Path]:
    return sorted(folder.glob("s?.bam"))


def reads(folder: Path) -> list[Path]:
    return sorted(folder.glob("s?_?.fastq"))


def lengths_and_means(table: Path) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    rows = sorted(line.split("\t") for line in table.read_text().splitlines()[1:])
    numbers = np.array([row[1:] for row in rows], dtype=float)
    return numbers[:, 0], numbers[:, 2::2]


def within(table: Path, reference: Path, tolerance: float, shortest: int) -> str:
    """The share of the means that agree, among the contigs of at least this length."""
    lengths, expected = lengths_and_means(reference)
    agrees = abs(lengths_and_means(table)[1] - expected) <= tolerance * expected
    return f"{100 * agrees[lengths >= shortest].mean():.2f}%"


def alignments(work: Path) -> None:
    rows: list[list[object]] = []
    for name in CASES:
        folder = case(name)
        ours = run_pipeline("depth", work / "bam", "--contigs", folder / "contigs.fasta", "--bam", *bams(folder),
                            repeats=3)
        count = sum(timed("samtools", "view", "-c", f"-@{THREADS}", bam, repeats=3).seconds for bam in bams(folder))
        jgi = timed("env", f"OMP_NUM_THREADS={THREADS}", "jgi_summarize_bam_contig_depths", "--outputDepth",
                    work / "jgi.tsv", *bams(folder))
        rows.append([name, ours.seconds, round(ours.peak_mb), count, ours.seconds / count, jgi.seconds,
                     ours.seconds / jgi.seconds, within(work / "bam/depth.tsv", work / "jgi.tsv", 0.01, 0)])
    print_table(["case", "s", "MB", "samtools s", "ratio", "jgi s", "ratio", "means within 1%"], rows)


def bwa_seconds(folder: Path, work: Path) -> float:
    """For all samples, from a tenth of the first. Making the index and loading it are not counted."""
    timed("bwa", "index", "-p", work / "index", folder / "contigs.fasta")
    parts = [work / path.name for path in reads(folder)[:2]]
    for source, part in zip(reads(folder), parts):
        with source.open() as lines:
            count = sum(1 for _ in lines) // 4 // BWA_SHARE
            lines.seek(0)
            part.write_text("".join(itertools.islice(lines, 4 * count)))
    loading = timed("bwa", "mem", work / "index", "/dev/null").seconds
    aligning = timed("bwa", "mem", "-t", THREADS, work / "index", *parts).seconds - loading
    return aligning * sum(path.stat().st_size for path in reads(folder)) / sum(path.stat().st_size for path in parts)


def sketches(work: Path) -> None:
    rows: list[list[object]] = []
    folder = case(CASES[0])
    contigs = ("--contigs", folder / "contigs.fasta")
    bwa = bwa_seconds(folder, work)
    direct = run_pipeline("depth", work / "reads", *contigs, "--reads", *reads(folder), repeats=3)
    saving = run_pipeline("sketch", work / "sketches", "--reads", *reads(folder), repeats=3)
    saved = sorted((work / "sketches").glob("*.sketch"))
    reusing = run_pipeline("depth", work / "saved", *contigs, "--sketches", *saved, repeats=3)
    for job, timing, files in (("depth from reads", direct, reads(folder)), ("saving sketches", saving, reads(folder)),
                               ("depth from sketches", reusing, saved)):
        rows.append([job, round(sum(path.stat().st_size for path in files) / 1e6), timing.seconds,
                     round(timing.peak_mb), round(bwa), round(bwa / timing.seconds)])
    print_table(["job", "input MB", "s", "peak MB", "bwa mem s", "times faster"], rows)


def binning(work: Path) -> None:
    rows: list[list[object]] = []
    for name in CASES:
        folder = case(name)
        contigs = ("--contigs", folder / "contigs.fasta")
        run_pipeline("depth", work / "reads", *contigs, "--reads", *reads(folder))
        agreement = within(work / "reads/depth.tsv", folder / "depth.tsv", 0.05, 1000)
        starts: dict[str, list[str]] = {"refine-bins": ["--bins", str(folder / "metabat2.tsv")], "bin-contigs": []}
        for pipeline, start in starts.items():
            row: list[object] = [name, agreement, pipeline]
            for flag, files in (("--bam", bams(folder)), ("--reads", reads(folder))):
                run_pipeline(pipeline, work / "bins", *contigs, *start, flag, *files, "--no-sequences")
                scores = score(folder / "truth.tsv", work / "bins/membership.tsv")
                row += [scores["f1_bp"], scores["recovered"]]
            rows.append(row)
    print_table(["case", "means within 5%", "pipeline", "F1, BAM", "species, BAM", "F1, reads", "species, reads"],
                rows)


def write_random_study(work: Path, contig_count: int, sample_count: int) -> None:
    """Contigs of 1 kb, and in each sample one pair for every twenty contigs, anywhere along their concatenation."""
    generator = np.random.default_rng(1)
    bases = generator.bytes(contig_count * 1000).translate(b"ACGT" * 64)
    complement = bytes.maketrans(b"ACGT", b"TGCA")
    with (work / "contigs.fasta").open("wb") as file:
        file.writelines(b">c%d\n%b\n" % (i, bases[i * 1000:(i + 1) * 1000]) for i in range(contig_count))
    for sample in range(sample_count):
        with (work / f"sample{sample}.fa").open("wb") as file:
            for i, start in enumerate(generator.integers(len(bases) - 400, size=contig_count // 20)):
                mate = bases[start + 250:start + 400][::-1].translate(complement)
                file.write(b">r%d\n%b\n>r%d\n%b\n" % (i, bases[start:start + 150], i, mate))


def scale(work: Path) -> None:
    rows: list[list[object]] = []
    for contig_count in (200_000, 2_000_000):
        write_random_study(work, contig_count, 50)
        timing = run_pipeline("depth", work / "out", "--contigs", work / "contigs.fasta", "--reads",
                              *sorted(work.glob("sample*.fa")))
        rows.append([contig_count, 50, timing.seconds, timing.cpu_seconds, round(timing.peak_mb)])
    print_table(["contigs", "samples", "s", "CPU s", "MB"], rows)


if __name__ == "__main__":
    run_parts(alignments, sketches, binning, scale)
