"""Every pipeline beside its peer, with its sequences written, for overview.py."""

import json
import shutil
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from common import (MAGLOOM, PROJECT, THREADS, Word, cache_files, case, kit, kmc, metabat_command, reads_of,
                    run_pipeline, score, shell, steps_of, timed)
from overview_inputs import LARGE, USUAL, Size, imitated, simulated

COLUMNS = ["pipeline", "input MB", "seconds", "MB", "accuracy", "peer or floor", "its seconds", "ratio"]
THREAD_COLUMNS = ["pipeline", "case", "stage", "1 thread", "2 threads", "speed-up", "median of the rounds",
                  "of two separate runs", "projected on 32"]
Peer = tuple[str, Callable[[], float]]  # Its name, and what times it.


@dataclass
class Trial:
    label: str  # It starts with the pipeline's name.
    arguments: list[Word]
    accuracy: Callable[[Path], str]  # Of a result folder.
    peer: Peer

    def measure(self, work: Path) -> list[object]:
        shutil.rmtree(work / "out", ignore_errors=True)
        files = [word for word in self.arguments if isinstance(word, Path)]
        cache_files(*files)
        ours = run_pipeline(self.label.split(",")[0], work / "out", *self.arguments)
        theirs = self.peer[1]()
        size = sum(file.stat().st_size for file in files)
        return [self.label, round(size / 1e6), ours.seconds, round(ours.peak_mb), self.accuracy(work / "out"),
                self.peer[0], theirs, ours.seconds / theirs]


def f1_against(truth: Path) -> Callable[[Path], str]:
    return lambda out: f"F1 by base {score(truth, out / 'membership.tsv')['f1_bp']:.1f}"


def depth_error(table: Path, reference: Path) -> str:
    def means(path: Path) -> dict[str, float]:
        return {row[0]: float(row[2]) for row in map(str.split, path.read_text().splitlines()[1:])}

    ours = means(table)
    error = statistics.median(abs(ours[name] / mean - 1) for name, mean in means(reference).items() if mean > 0)
    return f"median {100 * error:.2f}% from MetaBAT2's"


def copying(work: Path, *files: Path) -> Peer:
    """The floor of reading the files, inflating them and writing them out."""
    program = "igzip -dc" if files[0].suffix == ".gz" else "cat"

    def seconds() -> float:
        taken = shell(f'{program} "${{@:2}}" > "$1"', work / "cat", *files)
        (work / "cat").unlink()
        return taken

    return f"`{program}`", seconds


def read_trials(size: Size, work: Path) -> Iterator[Trial]:
    folder = simulated(size)
    reads, zipped, accuracy = folder / "reads.fastq", folder / "reads.fastq.gz", f1_against(folder / "reads.truth.tsv")
    counting: Callable[[], float] = cache(lambda: kmc(reads)[0].seconds)
    peer: Peer = ("KMC3", counting) if size == USUAL else copying(work, reads)
    yield Trial("metabcc-lr", ["--reads", reads], accuracy, peer)
    yield Trial("bin-reads", ["--reads", reads], accuracy, peer)
    yield Trial("bin-reads, gzip", ["--reads", zipped], accuracy, copying(work, zipped))


def depth_trials(size: Size, work: Path) -> Iterator[Trial]:
    folder = simulated(size)
    bam, reference = folder / "s1.bam", work / "jgi.tsv"
    contigs: list[Word] = ["--contigs", folder / "contigs.fasta"]
    mates, zipped = ([folder / f"s1_{mate}.fastq{ending}" for mate in (1, 2)] for ending in ("", ".gz"))
    count = (f"`samtools view -c -@ {THREADS}`", lambda: timed("samtools", "view", "-c", f"-@{THREADS}", bam).seconds)

    def agreement(out: Path) -> str:
        if not reference.exists():
            timed("jgi_summarize_bam_contig_depths", "--outputDepth", reference, bam)
        return depth_error(out / "depth.tsv", reference)

    def sketch_agreement(out: Path) -> str:
        run_pipeline("depth", work / "placed", *contigs, "--sketches", *out.glob("*.sketch"))
        return agreement(work / "placed")

    yield Trial("metamvgl", [*contigs, "--graph", folder / "graph.gfa", "--bins", folder / "bins.tsv", "--bam", bam],
                f1_against(folder / "contigs.truth.tsv"), count)
    yield Trial("depth, BAM", [*contigs, "--bam", bam], agreement, count)
    yield Trial("depth, reads", [*contigs, "--reads", *mates], agreement, copying(work, *mates))
    yield Trial("sketch", ["--reads", *mates], sketch_agreement, copying(work, *mates))
    yield Trial("sketch, gzip", ["--reads", *zipped], sketch_agreement, copying(work, *zipped))


def contig_trials(size: Size, work: Path) -> Iterator[Trial]:
    folder = imitated(size)
    contigs, depth, bins, truth = (folder / name for name in ("contigs.fasta", "depth.tsv", "bins.tsv", "truth.tsv"))
    inputs: list[Word] = ["--contigs", contigs, "--graph", folder / "graph.gfa", "--depth", depth]
    metabat: Callable[[], float] = cache(lambda: timed(*metabat_command(work, contigs, depth)).seconds)
    peer: Peer = copying(work, contigs, depth) if size == LARGE else ("MetaBAT2", metabat)

    def agreement(out: Path) -> str:
        difference = abs(json.loads((out / "scores.json").read_text())["f1_bp"] - score(truth, bins)["f1_bp"])
        return f"F1 {difference:.2f} from the peer's"

    yield Trial("refine-bins", [*inputs, "--bins", bins], f1_against(truth), peer)
    yield Trial("bin-contigs", inputs, f1_against(truth), peer)
    yield Trial("evaluate", ["--bins", bins, "--truth", truth], agreement,
                ("the kit's scorer", lambda: timed(kit() / "score", truth, bins).seconds))


def trials(size: Size, work: Path) -> Iterator[Trial]:
    for some in (read_trials, depth_trials, contig_trials):
        yield from some(size, work)


def gzipped(file: Path) -> Path:
    zipped = Path(f"{file}.gz")
    if not zipped.exists():
        shell('igzip -c "$1" > "$2.part" && mv "$2.part" "$2"', file, zipped)
    return zipped


def thread_runs() -> list[tuple[str, str, list[Word]]]:
    """A pipeline, a case and its flags."""
    long, short = case("host20-r10"), case("gut20-spades")
    zipped, many = simulated(LARGE), imitated(USUAL)
    return [("bin-reads", long.name, ["--reads", reads_of(long)]),
            ("bin-reads", f"{long.name}, gzip", ["--reads", gzipped(reads_of(long))]),
            ("bin-reads", f"{zipped.name}, gzip", ["--reads", zipped / "reads.fastq.gz"]),
            ("bin-reads", f"{zipped.name}, BAM", ["--reads", zipped / "reads.bam"]),
            ("metabcc-lr", long.name, ["--reads", reads_of(long), "--no-sequences"]),
            ("bin-contigs", short.name, ["--assembly", short, "--bam", *sorted(short.glob("*.bam"))]),
            ("refine-bins", many.name, ["--contigs", many / "contigs.fasta", "--graph", many / "graph.gfa",
                                        "--depth", many / "depth.tsv", "--bins", many / "bins.tsv"]),
            ("depth", short.name, ["--contigs", short / "contigs.fasta", "--reads", *sorted(short.glob("*.fastq"))]),
            ("sketch", f"{zipped.name}, gzip", ["--reads", *sorted(zipped.glob("s1_?.fastq.gz"))])]


def speed_ups(work: Path, pipeline: str, label: str, arguments: list[Word]) -> Iterator[list[object]]:
    """Of the stages that take a twentieth of the run, each from its fastest of five, or of two projections."""
    def seconds_on(threads: int, *environment: str, out: Path = work / "out") -> dict[str, float]:
        shutil.rmtree(out, ignore_errors=True)
        timed("env", *environment, MAGLOOM, "run", pipeline, *arguments, "-o", out, "-t", threads)
        seconds: dict[str, float] = defaultdict(float, all=json.loads((out / "run.json").read_text())["seconds"])
        for step in steps_of(out):
            seconds[step["use"]] += step.get("seconds", 0)
        return seconds

    def side_by_side() -> dict[str, float]:
        """Two runs that share nothing but the machine show what its second core is worth."""
        with ThreadPoolExecutor() as pool:
            first, second = pool.map(lambda name: seconds_on(1, out=work / name), ("out", "other"))
        shutil.rmtree(work / "other")
        return {stage: (first[stage] + second[stage]) / 2 for stage in first}

    timed("cmake", "--build", PROJECT / "build", "--target", "many_threads")
    projecting = f"LD_PRELOAD={PROJECT}/build/lib/libmany_threads.so"
    rounds = [(seconds_on(1), seconds_on(2), side_by_side()) for _ in range(5)]
    projections = [seconds_on(1, projecting) for _ in range(2)]
    one, two, apart, many = ({stage: min(run[stage] for run in runs) for stage in runs[0]}
                             for runs in (*zip(*rounds), projections))
    for stage, seconds in one.items():
        if seconds >= one["all"] / 20:
            median = statistics.median(alone[stage] / paired[stage] for alone, paired, _ in rounds)
            yield [pipeline, label, stage, seconds, two[stage], seconds / two[stage], median,
                   2 * seconds / apart[stage], round(seconds / many[stage])]
