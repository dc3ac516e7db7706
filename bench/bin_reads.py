"""Accuracy, speed and use of the bin-reads pipeline."""

import csv
import gzip
import math
import random
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from common import (THREADS, Timing, Word, case, data, kit, kmc, output_of, print_table, reads_of, run_parts,
                    run_pipeline, score, timed)

Row = list[object]
SCORE_COLUMNS = ["precision", "recall", "F1", "bins", "species recovered", "CPU seconds", "MB"]


def bin_reads(reads: Path, out: Path, *arguments: Word, repeats: int = 1) -> Timing:
    return run_pipeline("bin-reads", out, "--reads", reads, "--no-sequences", *arguments, repeats=repeats)


def scored(folder: Path, out: Path) -> Row:
    run = bin_reads(reads_of(folder), out)
    scores = score(folder / "reads.truth.tsv", out / "membership.tsv")
    return [*(scores[key] for key in ("precision", "recall", "f1", "bins")),
            f"{scores['recovered']} of {scores['species']}", run.cpu_seconds, round(run.peak_mb)]


def accuracy(work: Path) -> None:
    names = ("zymo-1y3b", "zymo-r9", "host20-r10", "host20-hifi", "host20-clr", "mix100-r10")
    print_table(["case", *SCORE_COLUMNS], ([name, *scored(case(name), work)] for name in names))


def genome_file(stem: str) -> Path:
    return kit() / "genomes" / f"{stem}.fna.gz"


def simulate(profile: str, depths: dict[str, float], folder: Path) -> None:
    """Each genome is a species of its own."""
    case("host20-r10")  # Builds the kit's simulator.
    folder.mkdir()
    (folder / "community.tsv").write_text("".join(f"{stem}\t{stem}\t{depth}\n" for stem, depth in depths.items()))
    output_of(data() / "simulate", profile, folder / "community.tsv", kit() / "genomes", folder / "reads", 11)


def unseen(work: Path) -> None:
    """The kit's GC-rich genomes, at depths from 3 to 20."""
    draw = random.Random(11)
    depths = {}
    for file in sorted((kit() / "genomes").glob("*.fna.gz")):
        text = gzip.decompress(file.read_bytes())
        if text.count(b"G") + text.count(b"C") > 0.555 * len(text):
            depths[file.name.removesuffix(".fna.gz")] = math.exp(draw.uniform(math.log(3), math.log(20)))

    def rows() -> Iterator[Row]:
        for profile in ("hifi", "ont-r10", "ont-r9"):
            simulate(profile, depths, work / profile)
            yield [profile, *scored(work / profile, work / "out")]
            reads_of(work / profile).unlink()

    print_table(["reads", *SCORE_COLUMNS], rows())


def speed(work: Path) -> None:
    def rows() -> Iterator[Row]:
        for name in ("host20-r10", "host20-clr", "mix100-r10"):
            reads = reads_of(case(name))
            ours = bin_reads(reads, work, repeats=2)
            floor = timed("wc", "-l", reads, repeats=2)
            theirs = kmc(reads)[0]
            yield [name, ours.seconds, theirs.seconds, f"{ours.seconds / theirs.seconds:.3f}", floor.seconds,
                   ours.seconds / floor.seconds]

    print_table(["case", "seconds", "KMC3 seconds", "ratio", "wc -l seconds", "ratio"], rows())


def scaling(work: Path) -> None:
    def rows() -> Iterator[Row]:
        for scale, folder, memory in ((0.1, case("host20-r10", 1, 0.1), "16G"), (1, case("host20-r10"), "16G"),
                                      (1, case("host20-r10"), "200M")):
            run = bin_reads(reads_of(folder), work, "--memory", memory, repeats=2)
            yield [scale, memory, run.seconds, run.cpu_seconds, round(run.peak_mb),
                   score(folder / "reads.truth.tsv", work / "membership.tsv")["f1"]]

    print_table(["depth of host20-r10 times", "--memory", "seconds", "CPU seconds", "MB", "F1"], rows())


def covered_share(stem: str, assembly: Path) -> float:
    """The share of a genome that the assembly aligns to, at 95% identity or more."""
    paf = subprocess.run(["minimap2", "-cx", "asm20", "--secondary=no", genome_file(stem), assembly], check=True,
                         capture_output=True, text=True).stdout
    covered: dict[str, bytearray] = {}
    for fields in (line.split("\t") for line in paf.splitlines()):
        if int(fields[9]) >= 0.95 * int(fields[10]):
            begin, end = int(fields[7]), int(fields[8])
            covered.setdefault(fields[5], bytearray(int(fields[6])))[begin:end] = b"\1" * (end - begin)
    with gzip.open(genome_file(stem), "rt") as lines:
        length = sum(len(line.strip()) for line in lines if not line.startswith(">"))
    return sum(marks.count(1) for marks in covered.values()) / length


def compare_assemblies(work: Path, coverages: tuple[float, ...], bin_flags: Callable[[str], list[Word]]) -> None:
    """Flye on each bin against Flye on everything, without polishing. `bin_flags` is given a bin's genome size."""
    stems = ("Mycoplasma_genitalium_G37", "Mycoplasma_arthritidis_158L3-1", "Tropheryma_whipplei_Twist")
    depths = dict(zip(stems, coverages))
    simulate("hifi", depths, work / "data")
    reads = reads_of(work / "data")

    def row(label: str, jobs: dict[Path, list[Word]], runs: list[Timing]) -> Row:
        contigs = ""
        for file, flags in jobs.items():
            out = work / f"flye-{file.stem}"
            runs.append(timed("flye", *flags, "--pacbio-hifi", file, "-o", out, "-t", THREADS, "--iterations", 0))
            contigs += (out / "assembly.fasta").read_text()
        (work / "contigs.fasta").write_text(contigs)
        return [label, *(100 * covered_share(stem, work / "contigs.fasta") for stem in depths),
                sum(run.cpu_seconds for run in runs), round(max(run.peak_mb for run in runs))]

    binning = run_pipeline("bin-reads", work / "out", "--reads", reads)
    summary = csv.DictReader((work / "out/summary.tsv").read_text().splitlines(), delimiter="\t")
    bins = {work / f"out/bins/{each['bin']}.fastq": bin_flags(each["genome_size"]) for each in summary}
    print_table(["assembly", *(f"% of {stem.split('_')[1]} ({depth:.0f}x)" for stem, depth in depths.items()),
                 "CPU seconds", "MB"],
                [row("Flye on all reads", {reads: ["--meta"]}, []),
                 row("bin-reads, then Flye on each bin", bins, [binning])])


def shallow_assembly(work: Path) -> None:
    compare_assemblies(work, (14, 8, 5), lambda _: ["--meta"])


def uneven_assembly(work: Path) -> None:
    """A bin is one genome of known size, so Flye may start from a part of its reads. With --meta it cannot."""
    compare_assemblies(work, (120, 20, 10), lambda size: ["--genome-size", size, "--asm-coverage", 25])


if __name__ == "__main__":
    run_parts(accuracy, unseen, speed, scaling, shallow_assembly, uneven_assembly)
