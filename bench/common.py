"""What every benchmark needs: its cases, the independent scorer, a stopwatch and a table.

MAGLOOM_BENCH_KIT names the folder of the benchmark kit (make-data, score, genomes), and MAGLOOM_BENCH_DATA a folder
outside the project for the cases. docs/benchmarks/README.md describes both.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parent.parent
MAGLOOM = PROJECT / "build/bin/magloom"
THREADS = 2

Word = str | int | float | Path


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    peak_mb: float


def folder_from(variable: str) -> Path:
    if variable not in os.environ:
        sys.exit(f"set {variable}: see docs/benchmarks/README.md")
    return Path(os.environ[variable]).resolve()


def kit() -> Path:
    return folder_from("MAGLOOM_BENCH_KIT")


def data() -> Path:
    return folder_from("MAGLOOM_BENCH_DATA")


def output_of(*command: Word) -> str:
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def case(name: str, *seed_and_scale: Word) -> Path:
    """The folder of a case, which is made if it is not there yet."""
    return Path(output_of(kit() / "make-data", name, data(), *seed_and_scale).strip())


def score(truth: Path, membership: Path) -> dict[str, float]:
    scores: dict[str, float] = json.loads(output_of(kit() / "score", truth, membership, "--json"))
    return scores


def workspace() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(dir=data())


def timed(*command: Word, repeats: int = 1) -> Timing:
    """The fastest of `repeats` runs. The command's output is shown only if it fails."""
    timings = []
    for _ in range(repeats):
        with tempfile.TemporaryFile("w+") as log:
            start = time.perf_counter()
            process = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL, stderr=log)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode != 0:
                log.seek(0)
                sys.exit(f"{command[0]} failed:\n{log.read()}")
        timings.append(Timing(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6))
    return min(timings, key=lambda timing: timing.seconds)


def shell(script: str, *files: Path) -> float:
    """The seconds that a script takes, with the files as $1, $2 and so on."""
    return timed("bash", "-euo", "pipefail", "-c", script, "bash", *files).seconds


def cache_files(*files: Path) -> None:
    """Reads them into the file cache, so that whichever program goes first does not wait for the disk."""
    timed("cat", *files)


def run_pipeline(pipeline: Word, out: Path, *arguments: Word, threads: int = THREADS, repeats: int = 1) -> Timing:
    timing = timed(MAGLOOM, "run", pipeline, *arguments, "-o", out, "-t", threads, repeats=repeats)
    # The peak that timed() sees is never below this script's own.
    return Timing(timing.seconds, timing.cpu_seconds,
                  json.loads((out / "run.json").read_text())["peak_memory_bytes"] / 1e6)


def steps_of(out: Path) -> list[dict[str, Any]]:
    steps: list[dict[str, Any]] = json.loads((out / "run.json").read_text())["steps"]
    return steps


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints Markdown, each row as soon as it is measured."""
    print("| " + " | ".join(header) + " |\n|" + "---|" * len(header), flush=True)
    for row in rows:
        cells = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)


def kmc(reads: Path) -> tuple[Timing, int, int]:
    """KMC3 counting 15-mers and nothing else: its time, and the numbers of distinct and of all k-mers."""
    fits_in_memory = reads.stat().st_size < 3e9
    with workspace() as folder:
        timing = timed("kmc", "-k15", f"-t{THREADS}", "-w", "-ci1", "-hp", *(["-r"] if fits_in_memory else ["-m8"]),
                       "-fq" if reads.suffix == ".fastq" else "-fm", f"-j{folder}/stats.json", reads,
                       f"{folder}/counts", folder)
        stats = json.loads(Path(folder, "stats.json").read_text())["Stats"]
    return timing, stats["#Unique_k-mers"], stats["#Total no. of k-mers"]


def metabat_command(work: Path, contigs: Path, depth: Path) -> list[Word]:
    return ["metabat2", "-i", contigs, "-a", depth, "-m", 1500, "--seed", 1, "-t", THREADS, "--saveCls", "--noBinOut",
            "-o", work / "clusters"]


def reads_of(folder: Path) -> Path:
    return next(file for file in (folder / "reads.fastq", folder / "reads.fasta") if file.exists())


def run_parts(*parts: Callable[[Path], None]) -> None:
    """Runs the parts that the command line names, or all of them, each in a new temporary folder."""
    known = {part.__name__: part for part in parts}
    if not set(sys.argv[1:]) <= set(known):
        sys.exit(f"usage: {sys.argv[0]} " + " ".join(f"[{name}]" for name in known))
    for name in sys.argv[1:] or known:
        print(f"\n{name}:\n", flush=True)
        with workspace() as folder:
            known[name](Path(folder))
