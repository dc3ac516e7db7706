"""The inputs of overview.py, in three sizes. Each set is made once, and kept in the data folder."""

import random
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import accumulate, groupby
from pathlib import Path

from common import THREADS, data, kit, run_pipeline, shell
from imitate_assembly import Community, imitate

OVERLAP = 141
DEPTH_SAMPLES = 50
MATRIX_COLUMNS = 10


@dataclass(frozen=True)
class Size:
    name: str
    genomes: int  # Invented, and read 15 times over.
    genome_length: int
    imitated_genomes: int  # Of the kit, cut into contigs of some 700 bases.
    contigs: int  # In the graphs and tables of the loaders.
    bins: int


TINY = Size("tiny", 2, 30_000, 1, 1000, 5)
USUAL = Size("usual", 10, 650_000, 25, 200_000, 100)
LARGE = Size("large", 40, 1_625_000, 250, 2_000_000, 500)


def kept(name: str, make: Callable[[Path], None]) -> Path:
    folder = data() / f"overview-{name}"
    if not (folder / "done").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        make(folder)
        (folder / "done").touch()
    return folder


def write(path: Path, lines: Iterable[str]) -> None:
    with path.open("w") as file:
        file.writelines(lines)


def compress(*files: Path) -> None:
    shell(f'printf "%s\\0" "$@" | xargs -0 -n 1 -P {THREADS} igzip -k', *files)


def simulated(size: Size) -> Path:
    """What `magloom run simulate` writes, with one sample in a sorted BAM, and the long reads in every format."""
    def make(folder: Path) -> None:
        run_pipeline("simulate", folder, "--genomes", size.genomes, "--genome-length", size.genome_length,
                     "--read-length", 7000, "--samples", 1)
        shell(f'''cd "$1"
              samtools sort -@ {THREADS} -l 1 -o s1.bam s1.sam; rm s1.sam
              bgzip -l 1 -@ {THREADS} -c reads.fastq > reads.bgz
              samtools import -@ {THREADS} -0 reads.fastq -O bam,level=1 -o reads.bam
              sed -n "1~4s/^@/>/p;2~4p" reads.fastq | tee reads.fa | fold -b -w 80 > wrapped.fa''', folder)
        compress(*(folder / name for name in ("reads.fastq", "wrapped.fa", "s1_1.fastq", "s1_2.fastq")))
        draw = random.Random(1)
        names = (line.split()[0] for line in (folder / "reads.truth.tsv").read_text().splitlines())
        write(folder / "dealt.tsv", (f"{name}\tbin_{draw.randrange(size.bins)}\n" for name in names))

    return kept(f"simulated-{size.name}", make)


def imitated(size: Size) -> Path:
    """Contigs of real genomes in three samples. The starting bins are the long contigs of four genomes in five."""
    def make(folder: Path) -> None:
        imitate(Community(size.imitated_genomes, 3, 30, longest_typical=500, graph=True), kit() / "genomes", folder)
        truth = [line.split() for line in (folder / "truth.tsv").read_text().splitlines()]
        missed = set(sorted({genome for _, genome, _ in truth})[4::5])
        write(folder / "bins.tsv",
              (f"{name}\t{genome}\n" for name, genome, length in truth if int(length) >= 1500 and genome not in missed))

    return kept(f"imitated-{size.name}", make)


def write_graphs(folder: Path, contigs: list[str], following: list[int], draw: random.Random) -> None:
    segments = draw.sample(range(1, 10 * len(contigs)), len(contigs))
    write(folder / "graph.gfa",
          (f"S\t{name}\t{bases}\tDP:f:7.25\tKC:i:2000\n" for name, bases in zip(segments, contigs)))
    with (folder / "graph.gfa").open("a") as graph:
        graph.writelines(f"L\t{name}\t+\t{segments[i]}\t+\t{OVERLAP}M\n" for name, i in zip(segments, following))
    write(folder / "contigs.paths",
          (f"k{OVERLAP}_{i}\n{name}+,{segments[after]}+\nk{OVERLAP}_{i}'\n{segments[after]}-,{name}-\n"
           for i, (name, after) in enumerate(zip(segments, following))))
    nodes = [f"NODE_{i + 1}_length_{len(bases)}_cov_7.25_ID_{2 * i + 1}" for i, bases in enumerate(contigs)]
    complement = str.maketrans("ACGT", "TGCA")
    write(folder / "graph.fastg", (f">{node}:{nodes[after]};\n{bases}\n>{node}';\n{bases[::-1].translate(complement)}\n"
                                   for node, bases, after in zip(nodes, contigs, following)))


def write_tables(folder: Path, size: Size, contigs: list[str], draw: random.Random) -> None:
    def numbers(columns: int) -> list[str]:
        rows = ["".join(f"\t{draw.lognormvariate(0, 2):g}" for _ in range(columns)) for _ in range(2000)]
        return draw.choices(rows, k=len(contigs))

    names = [f"k{OVERLAP}_{i}" for i in range(len(contigs))]
    titles = "".join(f"\ts{sample}.bam\ts{sample}.bam-var" for sample in range(DEPTH_SAMPLES))
    with (folder / "depth.tsv").open("w") as table:
        table.write(f"contigName\tcontigLen\ttotalAvgDepth{titles}\n")
        table.writelines(f"{name}\t{len(bases)}{cells}\n"
                         for name, bases, cells in zip(names, contigs, numbers(1 + 2 * DEPTH_SAMPLES)))
    write(folder / "matrix.tsv", (f"{name}{cells}\n" for name, cells in zip(names, numbers(MATRIX_COLUMNS))))
    members = sorted((draw.randrange(size.bins), i) for i in range(len(contigs)))
    write(folder / "bins.tsv", (f"{names[i]}\tbin_{label}\n" for label, i in members))
    (folder / "bins").mkdir()
    for label, rows in groupby(members, key=lambda member: member[0]):
        write(folder / f"bins/bin_{label}.fa", (f">{names[i]}\n{contigs[i]}\n" for _, i in rows))


def assembly_files(size: Size) -> Path:
    """A random circular genome, cut into short overlapping contigs in random order, with every graph and table."""
    def make(folder: Path) -> None:
        draw = random.Random(1)
        starts = [0, *accumulate(draw.choices(range(60, 260), k=size.contigs))]
        letters = b"ACGT" * 64
        genome = "".join(draw.randbytes(end - start).translate(letters).decode()
                         for start, end in zip(starts, starts[1:]))
        genome += genome[:OVERLAP]
        places = draw.sample(range(size.contigs), size.contigs)
        contig_at = sorted(range(size.contigs), key=places.__getitem__)
        contigs = [genome[starts[place]:starts[place + 1] + OVERLAP] for place in places]
        write(folder / "contigs.fa", (f">k{OVERLAP}_{i} flag=1 multi=7.2500 len={len(bases)}\n{bases}\n"
                                      for i, bases in enumerate(contigs)))
        write_graphs(folder, contigs, [contig_at[(place + 1) % size.contigs] for place in places], draw)
        write_tables(folder, size, contigs, draw)
        compress(*folder.glob("*.*"))

    return kept(f"files-{size.name}", make)
