"""refine-bins and bin-contigs against MetaBAT2: contigs.py [accuracy] [starts] [inputs] [imitated] [speed] [scale]"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from common import (Word, case, data, kit, metabat_command, output_of, print_table, run_parts, run_pipeline, score,
                    timed)
from imitate_assembly import Community, imitate

GUT20 = ("gut20-spades", "gut20-megahit")
OWN = ("mixed12-megahit", "small9-flye")
KEYS = ("f1", "precision_bp", "f1_bp", "recovered")
COLUMNS = ["F1 by sequence", "precision by base", "F1 by base", "recovered"]
Row = list[object]


def assembly(name: str) -> Path:
    if name in GUT20:
        return case(name)
    case(GUT20[0])  # Builds the simulator.
    output_of(Path(__file__).with_name("make-assembly.sh"), name, data() / "simulate", kit() / "genomes", data())
    return data() / name


def contigs_and_graph(folder: Path) -> list[Word]:
    if (folder / "assembly").is_dir():
        return ["--assembly", folder / "assembly"]
    return ["--assembly", folder] if (folder / "contigs.paths").exists() else ["--contigs", folder / "contigs.fasta"]


def everything(folder: Path) -> list[Word]:
    return [*contigs_and_graph(folder), "--bam", *sorted(folder.glob("*.bam"))]


def binned(work: Path, *inputs: Word) -> Path:
    run_pipeline("refine-bins" if "--bins" in inputs else "bin-contigs", work / "out", *inputs, "--no-sequences")
    return work / "out/membership.tsv"


def metabat(work: Path, contigs: Path, depth: Path) -> Path:
    output_of(*metabat_command(work, contigs, depth))
    bins = {name: f"bin.{number}" for name, number in table(work / "clusters").items() if number != "0"}
    return write_table(work / "metabat2.tsv", bins)


def table(path: Path) -> dict[str, str]:
    return {row[0].split()[0]: row[1] for row in (line.split("\t") for line in path.read_text().splitlines())}


def write_table(path: Path, bins: dict[str, str]) -> Path:
    path.write_text("".join(f"{name}\t{label}\n" for name, label in bins.items()))
    return path


def figures(folder: Path, membership: Path) -> Row:
    scores = score(folder / "truth.tsv", membership)
    return [*(scores[key] for key in KEYS[:-1]), f"{scores['recovered']} of {scores['species']}"]


class Contents:
    """The bases that each bin holds of each species."""

    def __init__(self, folder: Path, membership: Path) -> None:
        bin_of = table(membership)
        self.bins: dict[str, Counter[str]] = defaultdict(Counter)
        self.species: Counter[str] = Counter()
        for name, species, length in (line.split("\t") for line in (folder / "truth.tsv").read_text().splitlines()):
            self.species[species] += int(length)
            if name in bin_of:
                self.bins[bin_of[name]][species] += int(length)

    def purity(self, label: str) -> float:
        return 100 * max(self.bins[label].values()) / self.bins[label].total()

    def recovered(self) -> set[str]:
        return {species for held in self.bins.values() for species, bases in held.items()
                if bases >= 0.9 * self.species[species] and bases >= 0.95 * held.total()}


def compare(work: Path, name: str, folder: Path, inputs: list[Word], start: Path) -> Iterator[Row]:
    before = Contents(folder, start).recovered()
    yield [name, "MetaBAT2", *figures(folder, start), ""]
    extras: dict[str, list[Word]] = {"refine-bins": ["--bins", start], "bin-contigs": []}
    for tool, extra in extras.items():
        result = binned(work, *inputs, *extra)
        yield ["", tool, *figures(folder, result), len(before - Contents(folder, result).recovered())]


def accuracy(work: Path) -> None:
    folders = {name: assembly(name) for name in GUT20 + OWN}
    print_table(["case", "tool", *COLUMNS, "lost"],
                (row for name, folder in folders.items()
                 for row in compare(work, name, folder, everything(folder), folder / "metabat2.tsv")))


def starts(work: Path) -> None:
    def row(name: str) -> Row:
        folder = assembly(name)
        before = Contents(folder, folder / "metabat2.tsv")
        largest = sorted(before.bins, key=lambda label: before.bins[label].total())[-5:]
        kept = {contig: label for contig, label in table(folder / "metabat2.tsv").items() if label not in largest}
        after = Contents(folder, binned(work, *everything(folder), "--bins", write_table(work / "start.tsv", kept)))
        back = {before.bins[label].most_common(1)[0][0] for label in largest} & after.recovered()
        fall = max(before.purity(label) - after.purity(label) for label in set(kept.values()) & set(after.bins))
        truth = write_table(work / "start.tsv", table(folder / "truth.tsv"))
        return [name, len(back), fall, figures(folder, binned(work, *everything(folder), "--bins", truth))[2]]

    print_table(["case", "of 5 removed, recovered", "worst fall in purity", "F1 by base from the truth"],
                map(row, GUT20))


def inputs(work: Path) -> None:
    def rows(name: str) -> Iterator[Row]:
        folder = assembly(name)
        contigs, depth, first = folder / "contigs.fasta", folder / "depth.tsv", work / "first.tsv"
        fields = (line.split("\t") for line in depth.read_text().splitlines()[1:])
        first.write_text("contigName\tcontigLen\ttotalAvgDepth\ts1.bam\ts1.bam-var\n" +
                         "".join("\t".join([*row[:2], row[3], *row[3:5]]) + "\n" for row in fields))
        no_graph: list[Word] = ["--contigs", contigs, "--no-graph"]
        choices: dict[str, list[Word]] = {
            "graph, reads": [*contigs_and_graph(folder), "--reads", *sorted(folder.glob("*.fastq"))],
            "graph, depth table": [*contigs_and_graph(folder), "--depth", depth],
            "depth table": [*no_graph, "--depth", depth],
            "graph, BAM of sample 1": [*contigs_and_graph(folder), "--bam", folder / "s1.bam"],
            "depth of sample 1": [*no_graph, "--depth", first]}
        for label, words in choices.items():
            yield [name, "bin-contigs", label, *figures(folder, binned(work, *words))]
        yield [name, "MetaBAT2", "depth of sample 1", *figures(folder, metabat(work, contigs, first))]

    print_table(["case", "tool", "given", *COLUMNS], (row for name in GUT20 for row in rows(name)))


def imitated_case(community: Community) -> Path:
    return imitate(community, kit() / "genomes", data() / f"imitated-{community.genomes}x{community.samples}")


def imitated(work: Path) -> None:
    def rows(community: Community) -> Iterator[Row]:
        folder = imitated_case(community)
        contigs, depth = folder / "contigs.fasta", folder / "depth.tsv"
        name = f"{community.genomes} genomes, {community.samples} samples, {community.median_depth}x"
        return compare(work, name, folder, ["--contigs", contigs, "--depth", depth], metabat(work, contigs, depth))

    communities = (Community(40, 1, 12), Community(60, 2, 5), Community(40, 6, 20))
    print_table(["case", "tool", *COLUMNS, "lost"], (row for community in communities for row in rows(community)))


def speed(work: Path) -> None:
    def row(name: str) -> Row:
        folder = assembly(name)
        contigs, depth = folder / "contigs.fasta", folder / "depth.tsv"
        ours = run_pipeline("bin-contigs", work / "out", *contigs_and_graph(folder), "--depth", depth, repeats=2)
        peer = timed(*metabat_command(work, contigs, depth))
        return [name, ours.seconds, ours.cpu_seconds, round(ours.peak_mb), peer.seconds, peer.cpu_seconds]

    print_table(["case", "seconds", "CPU seconds", "MB", "MetaBAT2 seconds", "its CPU seconds"], map(row, GUT20))


def scale(work: Path) -> None:
    def row(genomes: int) -> Row:
        folder = imitated_case(Community(genomes, 50, 30, longest_typical=500, graph=True))
        run = run_pipeline("bin-contigs", work / "out", "--contigs", folder / "contigs.fasta", "--no-sequences",
                           "--graph", folder / "graph.gfa", "--depth", folder / "depth.tsv")
        steps = {step["id"]: step for step in json.loads((work / "out/run.json").read_text())["steps"]}
        return [genomes, len(table(folder / "truth.tsv")), run.cpu_seconds, steps["genomes/bin"]["cpu_seconds"],
                round(run.peak_mb), *figures(folder, work / "out/membership.tsv")[2:]]

    print_table(["genomes", "contigs", "CPU seconds", "of them binning", "MB", *COLUMNS[2:]], map(row, (50, 500)))


if __name__ == "__main__":
    run_parts(accuracy, starts, inputs, imitated, speed, scale)
