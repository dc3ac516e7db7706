"""Loading and writing sequence files, beside the floor of each: sequence_files.py [tiny] [usual] [large] [calls]"""

import json
from collections.abc import Iterator
from pathlib import Path

from common import THREADS, Word, case, print_table, reads_of, run_parts, run_pipeline, timed

COPY = Path(__file__).with_name("copy-reads.json")


def step_seconds(out: Path, step: str, *arguments: Word) -> float:
    """The faster of two runs of one step."""
    def once() -> float:
        run_pipeline(COPY, out, *arguments)
        steps = json.loads((out / "run.json").read_text())["steps"]
        return next(float(each["seconds"]) for each in steps if each["id"] == step)

    return min(once(), once())


def shell(script: str, *files: Path, repeats: int = 1) -> float:
    return timed("bash", "-euc", script, *files, repeats=repeats).seconds


def measure(work: Path, reads: int) -> None:
    plain = work / "reads.fastq"
    shell(f'head -n {4 * reads} "$0" > "$1"', reads_of(case("host20-r10")), plain)
    shell('igzip -c "$0" > "$0.gz"; bgzip -l 1 -@ 2 -c "$0" > "$0.bgz"', plain)
    shell('samtools import -@ 2 -0 "$0" -O bam,level=1 -o "$0.bam"', plain)
    shell('sed -n "1~4s/^@/>/p;2~4p" "$0" | fold -w 80 > "$0.fa"', plain)
    loaders = [("FASTQ", "", "wc -l"), ("wrapped FASTA", ".fa", "wc -l"), ("gzip", ".gz", "igzip -dc"),
               ("bgzip", ".bgz", f"bgzip -dc -@ {THREADS}"), ("BAM", ".bam", f"samtools view -u -@ {THREADS}")]
    writers: list[tuple[str, list[str], str, str]] = [
        ("FASTQ", [], "cp --reflink=never", ' "$0" "$1"'),
        ("gzip", ["--gzip"], f"bgzip -l 1 -@ {THREADS}", ' -c "$0" > "$1"')]

    def rows() -> Iterator[list[object]]:
        for form, ending, floor in loaders:
            file = Path(f"{plain}{ending}")
            ours = step_seconds(work / "out", "load/load", "--reads", file, "--no-sequences")
            theirs = shell(f'{floor} "$0"', file, repeats=2)
            yield [f"load {form}", f"{ours:.3f}", f"`{floor}`", f"{theirs:.3f}", ours / theirs]
        for form, flags, floor, operands in writers:
            ours = step_seconds(work / "out", "write/sequences", "--reads", plain, *flags)
            theirs = shell(floor + operands, plain, work / "copy", repeats=2)
            yield [f"write {form}", f"{ours:.3f}", f"`{floor}`", f"{theirs:.3f}", ours / theirs]

    print_table([f"{plain.stat().st_size / 1e6:.0f} MB of FASTQ", "seconds", "floor", "its seconds", "ratio"], rows())


def tiny(work: Path) -> None:
    measure(work, 70)


def usual(work: Path) -> None:
    measure(work, 15_000)


def large(work: Path) -> None:
    measure(work, 150_000)


def calls(work: Path) -> None:
    """The host's cost of calling a stage: a cheap one is called once for each of many groups of one row."""
    count = 200_000
    (work / "contigs.fa").write_text("".join(f">c{i}\nACGT\n" for i in range(count)))
    (work / "bins.tsv").write_text("".join(f"c{i}\tb{i}\n" for i in range(count)))
    (work / "calls.json").write_text(json.dumps({"inputs": {"contigs": {}, "bins": {}}, "steps": [
        {"id": "load", "use": "sequences.load", "in": {"files": "$contigs"}, "params": {"kind": "contigs"}},
        {"id": "bins", "use": "bins.load", "in": {"files": "$bins", "items": "load.items"}},
        {"id": "call", "use": "results.name", "per": "bins.bins", "in": {"items": "load.items", "bins": "load.usable"}},
    ]}))
    run_pipeline(work / "calls.json", work / "out", "--contigs", work / "contigs.fa", "--bins", work / "bins.tsv")
    seconds = json.loads((work / "out/run.json").read_text())["steps"][-1]["cpu_seconds"]
    print_table(["calls under `per`", "CPU microseconds each"], [[count, 1e6 * seconds / count]])


if __name__ == "__main__":
    run_parts(tiny, usual, large, calls)
