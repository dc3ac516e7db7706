"""Imitates an assembly without running an assembler, so that large communities cost seconds.

Genomes are cut into contigs: the shallower the genome, the shorter they are, and below 4x some are lost. Depth has
counting noise, a replication gradient, a GC bias and repeats. Contigs are never chimeric, unlike an assembler's.
"""

import gzip
import math
import random
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import TextIO

READ_LENGTH = 200
MIN_LENGTH = 200


@dataclass(frozen=True)
class Community:
    genomes: int
    samples: int
    median_depth: float  # Over all samples.
    longest_typical: float = math.inf  # Caps a genome's mean contig length.
    graph: bool = False


def pick_genomes(folder: Path, count: int, draw: random.Random) -> list[tuple[str, Path, str]]:
    """One genome of each species. When those run out, the same again with the bases renamed, which keeps their
    unevenness and gives a new composition."""
    species = {"_".join(path.name.split(".")[0].split("_")[:2]): path for path in sorted(folder.glob("*.fna.gz"))}
    names = draw.sample(sorted(species), len(species))
    alphabets = ["ACGT", "CATG", "AGCT", "CTAG"] + ["".join(order) for order in permutations("ACGT")][4:]
    return [(f"{name}_{alphabet}", species[name], alphabet)
            for alphabet in dict.fromkeys(alphabets) for name in names][:count]


def read_genome(path: Path, alphabet: str) -> str:
    with gzip.open(path, "rt") as lines:
        bases = "".join(line.strip() for line in lines if not line.startswith(">"))
    return bases.upper().translate(str.maketrans("ACGT", alphabet))


def observed_depth(expected: float, length: int, draw: random.Random) -> float:
    """A gamma variate with the variance of Poisson read counts, plus 8% of other noise."""
    shape = 1 / (READ_LENGTH / (expected * length + 1e-3) + 0.08 ** 2)
    return draw.gammavariate(shape, expected / shape)


def write_genome(name: str, bases: str, community: Community, draw: random.Random, files: dict[str, TextIO]) -> None:
    total = 0.5 + draw.lognormvariate(math.log(community.median_depth), 1.2)
    shares = [draw.expovariate(1) for _ in range(community.samples)]
    samples = [(total * share / sum(shares), draw.uniform(0, 0.3)) for share in shares]
    typical = min(150 + 12 * total ** 2.8, draw.lognormvariate(10.7, 0.8), community.longest_typical)
    start, previous = 0, ""
    while start < len(bases) - MIN_LENGTH:
        repeat = draw.random() < 0.08
        contig = bases[start:start + MIN_LENGTH + int(draw.expovariate(1 / (700 if repeat else typical)))]
        start += len(contig)
        if draw.random() > (total / 4) ** 2:
            previous = ""
            continue
        gc = (contig.count("G") + contig.count("C")) / len(contig)
        bias = math.exp(-((gc - 0.5) / 0.25) ** 2 / 2) * (draw.randint(2, 5) if repeat else 1)
        phase = math.cos(2 * math.pi * start / len(bases))
        depths = [observed_depth(mean * bias * (1 + gradient * phase), len(contig), draw) for mean, gradient in samples]
        label = f"{draw.getrandbits(64):016x}"
        cells = "".join(f"\t{depth:.3f}\t{depth:.3f}" for depth in depths)
        files["contigs.fasta"].write(f">{label}\n{contig}\n")
        files["depth.tsv"].write(f"{label}\t{len(contig)}\t{sum(depths):.3f}{cells}\n")
        files["truth.tsv"].write(f"{label}\t{name}\t{len(contig)}\n")
        if community.graph:
            files["graph.gfa"].write(f"S\t{label}\t*\tLN:i:{len(contig)}\n")
            if previous and draw.random() < 0.7:
                files["graph.gfa"].write(f"L\t{previous}\t+\t{label}\t+\t0M\n")
        previous = label


def imitate(community: Community, genome_folder: Path, folder: Path) -> Path:
    """Writes contigs.fasta, depth.tsv, truth.tsv and perhaps graph.gfa, unless they are there already."""
    if (folder / "done").exists():
        return folder
    folder.mkdir(parents=True, exist_ok=True)
    draw = random.Random(repr(community))
    names = ["contigs.fasta", "depth.tsv", "truth.tsv"] + (["graph.gfa"] if community.graph else [])
    files: dict[str, TextIO] = {name: open(folder / name, "w") for name in names}
    columns = "".join(f"\ts{sample}.bam\ts{sample}.bam-var" for sample in range(community.samples))
    files["depth.tsv"].write(f"contigName\tcontigLen\ttotalAvgDepth{columns}\n")
    for name, path, alphabet in pick_genomes(genome_folder, community.genomes, draw):
        write_genome(name, read_genome(path, alphabet), community, draw, files)
    for file in files.values():
        file.close()
    (folder / "done").touch()
    return folder
