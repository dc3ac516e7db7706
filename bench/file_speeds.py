"""Every loader and writer beside its floor, for overview.py."""

import json
import math
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from common import THREADS, cache_files, run_pipeline, shell, steps_of
from overview_inputs import Size, assembly_files, simulated

COLUMNS = ["path", "MB", "seconds", "floor", "its seconds", "ratio", "`cut -f 2` seconds"]
Step = dict[str, object]

SEQUENCES: Step = {"id": "load", "use": "sequences.load", "in": {"files": "$sequences"}}
BINS: Step = {"id": "bins", "use": "bins.load", "in": {"files": "$bins", "items": "load.items"}}
NAMED: Step = {"id": "named", "use": "results.name", "in": {"items": "load.items", "bins": "bins.bins"}}
DEPTH: Step = {"id": "depth", "use": "depth.from-tables", "in": {"files": "$depth", "items": "load.items"}}
MATRIX: Step = {"id": "matrix", "use": "table.read-matrix", "in": {"file": "$matrix"}}


def last(stage: str, params: dict[str, object] | None, **sources: str) -> Step:
    return {"id": "last", "use": stage, "in": sources, "params": params or {}}


def run_steps(work: Path, steps: list[Step], files: dict[str, Path]) -> dict[str, float]:
    """What run.json says of the last step. The earlier result is removed first, as is the floor's copy."""
    (work / "steps.json").write_text(json.dumps({"inputs": {name: {} for name in files}, "steps": steps}))
    shutil.rmtree(work / "out", ignore_errors=True)
    flags = [word for name, file in files.items() for word in (f"--{name}", str(file))]
    run_pipeline(work / "steps.json", work / "out", *flags)
    return steps_of(work / "out")[-1]


def fastest(measure: Callable[[], float], patience: float) -> float:
    """Of three runs, or of fewer once they have taken `patience` seconds."""
    times = [measure()]
    while len(times) < 3 and sum(times) < patience:
        times.append(measure())
    return min(times)


def row(label: str, files: list[Path], ours: float, floor: str, theirs: float) -> list[object]:
    megabytes = sum(file.stat().st_size for file in files) / 1e6
    return [label, f"{megabytes:.1f}", f"{ours:.3f}", f"`{floor}`", f"{theirs:.3f}", f"{ours / theirs:.1f}"]


@dataclass
class Loader:
    label: str
    steps: list[Step]
    files: dict[str, Path]
    read: list[str]  # Those of the files that the last step reads.
    floor: str = "wc -l"
    has_fields: bool = False

    def gzipped(self) -> "Loader":
        files = {name: Path(f"{file}.gz") if name in self.read else file for name, file in self.files.items()}
        return Loader(f"{self.label}, gzip", self.steps, files, self.read, "igzip -dc")

    def measure(self, work: Path) -> list[object]:
        given = [self.files[name] for name in self.read]
        files = [file for path in given for file in (sorted(path.iterdir()) if path.is_dir() else [path])]
        cache_files(*files)
        theirs = fastest(lambda: shell(f'{self.floor} "$@"', *files), patience=1.5)
        ours = fastest(lambda: run_steps(work, self.steps, self.files)["seconds"], patience=1.5)
        cut = f"""{shell('cut -f 2 "$@"', *files):.3f}""" if self.has_fields else ""
        return [*row(f"load {self.label}", files, ours, self.floor, theirs), cut]


@dataclass
class Writer:
    label: str
    steps: list[Step]
    files: dict[str, Path]
    filter: str = ""  # The floor, on the sequences. Otherwise it is a copy of what was written.

    def measure(self, work: Path) -> list[object]:
        def floor() -> float:
            shutil.rmtree(work / "copy", ignore_errors=True)
            (work / "copy").mkdir()
            if self.filter:
                return shell(f'{self.filter} "$1" > "$2"', self.files["sequences"], work / "copy/file")
            return shell('cp --reflink=never "$@"', *written, work / "copy")

        patience = 1.5 if self.filter else math.inf  # A plain copy's first run is the slowest by far.
        ours = fastest(lambda: run_steps(work, self.steps, self.files)["seconds"], patience)
        written = [file for file in (work / "out").rglob("[!.]*") if file.is_file() and file.name != "run.json"]
        return [*row(f"write {self.label}", written, ours, self.filter or "cp", fastest(floor, patience)), ""]


def loaders(size: Size) -> Iterator[Loader]:
    reads, folder = simulated(size), assembly_files(size)
    contigs = {"sequences": folder / "contigs.fa"}

    def sequences(label: str, file: Path, floor: str = "wc -l") -> Loader:
        return Loader(label, [SEQUENCES], {"sequences": file}, ["sequences"], floor)

    def graph(label: str, **names: str) -> Loader:
        step = last("assembly.load", None, items="load.items", reads="load.reads", contigs="$sequences",
                    **{port: f"${port}" for port in names})
        files = contigs | {port: folder / name for port, name in names.items()}
        return Loader(label, [SEQUENCES, step], files, list(files), has_fields=True)

    def table(label: str, step: Step, port: str, name: str) -> Loader:
        return Loader(label, [SEQUENCES, step], contigs | {port: folder / name}, [port], has_fields=True)

    for loader in (sequences("FASTQ", reads / "reads.fastq"), sequences("wrapped FASTA", reads / "wrapped.fa"),
                   sequences("short contigs", folder / "contigs.fa"), graph("MEGAHIT's overlaps"),
                   graph("GFA and paths", graph="graph.gfa", paths="contigs.paths"),
                   graph("FASTG", graph="graph.fastg"), table("depth table", DEPTH, "depth", "depth.tsv"),
                   table("bin table", BINS, "bins", "bins.tsv"), table("matrix", MATRIX, "matrix", "matrix.tsv")):
        yield from (loader, loader.gzipped())
    yield graph("GFA alone", graph="graph.gfa")
    yield table("bin folder", BINS, "bins", "bins")
    yield sequences("FASTA", reads / "reads.fa")
    yield sequences("FASTQ, bgzip", reads / "reads.bgz", f"bgzip -dc -@ {THREADS}")
    yield sequences("BAM", reads / "reads.bam", f"samtools view -c -@ {THREADS}")


def writers(size: Size) -> Iterator[Writer]:
    reads, folder = simulated(size), assembly_files(size)
    contigs = {"sequences": folder / "contigs.fa"}
    binned_contigs = contigs | {"bins": folder / "bins.tsv"}

    def of_bins(stage: str, params: dict[str, object] | None = None, **more: str) -> list[Step]:
        return [SEQUENCES, BINS, NAMED, last(stage, params, items="load.items", bins="named", **more)]

    def binned_reads(name: str) -> dict[str, Path]:
        return {"sequences": reads / name, "bins": reads / "dealt.tsv"}

    plain, gzip = (of_bins("results.sequences", {"gzip": gzip}, files="load.files") for gzip in (False, True))
    yield Writer("FASTQ bins", plain, binned_reads("reads.fastq"))
    yield Writer("FASTQ bins from gzip", plain, binned_reads("reads.fastq.gz"), "igzip -dc")
    yield Writer("gzip bins", gzip, binned_reads("reads.fastq"), f"bgzip -l 1 -@ {THREADS} -c")
    yield Writer("bins of short contigs", plain, binned_contigs)
    yield Writer("assignments, membership and summary", of_bins("results.tables"), binned_contigs)
    yield Writer("report", of_bins("report.write"), binned_contigs)
    write_depth = last("depth.write", None, items="load.items", depth="depth", variance="depth")
    yield Writer("depth.tsv", [SEQUENCES, DEPTH, write_depth], contigs | {"depth": folder / "depth.tsv"})
    yield Writer("matrix", [MATRIX, last("table.write-matrix", None, items="matrix.items", matrix="matrix.matrix")],
                 {"matrix": folder / "matrix.tsv"})


def call_microseconds(work: Path, count: int) -> float:
    """The host's cost of calling a stage: a cheap one is called once for each of many groups of one row."""
    (work / "contigs.fa").write_text("".join(f">c{i}\nACGT\n" for i in range(count)))
    (work / "bins.tsv").write_text("".join(f"c{i}\tb{i}\n" for i in range(count)))
    call = last("results.name", None, items="load.items", bins="load.usable") | {"per": "bins.bins"}
    step = run_steps(work, [SEQUENCES, BINS, call], {"sequences": work / "contigs.fa", "bins": work / "bins.tsv"})
    return 1e6 * step["cpu_seconds"] / count
