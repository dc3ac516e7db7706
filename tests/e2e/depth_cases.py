"""A tiny assembly with read pairs whose true places are known, for the tests of depth and links."""

import random
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from driver import run, table

READ_LENGTH = 100
INSERT_SIZE = 300
# The first three are consecutive pieces of one genome.
CONTIG_LENGTHS = {"left": 3000, "middle": 2000, "right": 4000, "other": 3000, "bare": 1000}
SOURCES = (("left", "middle", "right"), ("other",))


@dataclass(frozen=True)
class Read:
    name: str
    contig: str
    position: int
    bases: str  # On the contig's strand.


def reverse_complement(bases: str) -> str:
    return bases[::-1].translate(str.maketrans("ACGT", "TGCA"))


def make_contigs(seed: int = 1) -> dict[str, str]:
    generator = random.Random(seed)
    return {name: "".join(generator.choices("ACGT", k=length)) for name, length in CONTIG_LENGTHS.items()}


CONTIGS = make_contigs()


def draw_pairs(seed: int, count: int = 1500) -> list[tuple[Read, Read]]:
    """Forward and reverse mates. A pair with a read across two contigs is left out."""
    generator = random.Random(seed)
    places = [[(name, at) for name in source for at in range(CONTIG_LENGTHS[name])] for source in SOURCES]
    pairs = []
    for number in range(count):
        genome = generator.choice(places)
        start = generator.randrange(len(genome) - INSERT_SIZE)
        first, second = (Read(f"pair{number}", contig, at, CONTIGS[contig][at:at + READ_LENGTH])
                         for contig, at in (genome[start], genome[start + INSERT_SIZE - READ_LENGTH]))
        if len(first.bases) == len(second.bases) == READ_LENGTH:
            pairs.append((first, second))
    return pairs


def true_depth(pairs: list[tuple[Read, Read]]) -> dict[str, tuple[float, float]]:
    counts = {name: np.zeros(length) for name, length in CONTIG_LENGTHS.items()}
    for read in (read for pair in pairs for read in pair):
        counts[read.contig][read.position:read.position + READ_LENGTH] += 1
    return {name: (depths[75:-75].mean(), depths[75:-75].var(ddof=1)) for name, depths in counts.items()}


def true_links(pairs: list[tuple[Read, Read]]) -> dict[tuple[str, str], int]:
    return Counter((first.contig, second.contig) for first, second in pairs if first.contig != second.contig)


def write_fasta(path: Path, sequences: dict[str, str]) -> Path:
    path.write_text("".join(f">{name}\n{bases}\n" for name, bases in sequences.items()))
    return path


def sam_header(lengths: dict[str, int] = CONTIG_LENGTHS) -> str:
    """In another order than the contigs, and wrong about the sorting."""
    return "@HD\tVN:1.6\tSO:coordinate\n" + "".join(f"@SQ\tSN:{name}\tLN:{lengths[name]}\n" for name in sorted(lengths))


def write_sam(path: Path, pairs: list[tuple[Read, Read]]) -> Path:
    path.write_text(sam_header() + "".join(
        f"{read.name}\t{flags}\t{read.contig}\t{read.position + 1}\t60\t{READ_LENGTH}M\t{mate.contig}\t"
        f"{mate.position + 1}\t0\t{read.bases}\t*\tNM:i:0\n"
        for first, second in pairs for read, mate, flags in ((first, second, 97), (second, first, 145))))
    return path


def fastq_records(pairs: list[tuple[Read, Read]], mate: int) -> list[str]:
    reads = (pair[mate - 1] for pair in pairs)
    return [f"@{read.name}/{mate}\n{read.bases if mate == 1 else reverse_complement(read.bases)}\n+\n"
            f"{'I' * READ_LENGTH}\n" for read in reads]


def write_mates(stem: Path, pairs: list[tuple[Read, Read]]) -> list[Path]:
    paths = [Path(f"{stem}_R{mate}.fastq") for mate in (1, 2)]
    for mate, path in enumerate(paths, 1):
        path.write_text("".join(fastq_records(pairs, mate)))
    return paths


def samtools(*arguments: str | Path) -> bytes:
    return subprocess.run(["samtools", *arguments], check=True, capture_output=True).stdout


def log_of(pipeline, out, *words, piped=None, status=0):
    """`piped` is a file that arrives on standard input through a pipe."""
    with subprocess.Popen(["cat", piped or "/dev/null"], stdout=subprocess.PIPE) as source:
        return run(pipeline, "-o", out, *words, stdin=source.stdout, status=status).stderr


def refusal(pipeline, out, *words, piped=None):
    return log_of(pipeline, out, *words, piped=piped, status=1)


def depth_columns(folder: Path) -> dict[str, dict[str, tuple[float, float]]]:
    """Each sample's mean and variance on each contig."""
    header, *rows = table(folder / "depth.tsv")
    return {header[column]: {row[0]: (float(row[column]), float(row[column + 1])) for row in rows}
            for column in range(3, len(header), 2)}


def link_counts(folder: Path) -> dict[tuple[str, str], int]:
    _, *rows = table(folder / "links.tsv")
    return {(first, second): int(count) for first, second, count in rows}
