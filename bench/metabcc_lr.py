"""Accuracy, speed and memory of the metabcc-lr pipeline: metabcc_lr.py [accuracy] [variants] [speed] [small]"""

from collections.abc import Iterator
from pathlib import Path

from common import case, kmc, print_table, reads_of, run_parts, run_pipeline, score

Row = list[object]


def accuracy(work: Path) -> None:
    def rows() -> Iterator[Row]:
        for name in ("zymo-1y3b", "zymo-r9", "host20-r10", "host20-hifi", "host20-clr", "mix100-r10"):
            run = run_pipeline("metabcc-lr", work, "--reads", reads_of(case(name)), "--no-sequences")
            scores = score(case(name) / "reads.truth.tsv", work / "membership.tsv")
            yield [name, *(scores[key] for key in ("precision", "recall", "f1", "bins", "recovered")), run.peak_mb]

    print_table(["case", "precision", "recall", "F1", "bins", "species recovered", "MB"], rows())


def variants(work: Path) -> None:
    def f1(pipeline: str, name: str) -> float:
        run_pipeline(pipeline, work, "--reads", reads_of(case(name)), "--no-sequences")
        return score(case(name) / "reads.truth.tsv", work / "membership.tsv")["f1"]

    names = ("zymo-1y3b", "host20-r10")
    examples = ("composition-first", "both-at-once", "metabcc-lr-as-published")
    print_table(["F1", *names],
                ([example, *(f1(f"examples/{example}", name) for name in names)] for example in examples))


def speed(work: Path) -> None:
    def rows() -> Iterator[Row]:
        for name in ("host20-r10", "zymo-1y3b"):
            reads = reads_of(case(name))
            ours = run_pipeline("metabcc-lr", work, "--reads", reads, "--no-sequences", repeats=2)
            theirs, distinct, _ = kmc(reads)
            run_pipeline(Path(__file__).with_name("kmer-spectrum.json"), work, "--reads", reads)
            counted = sum(int(line.split()[1]) for line in (work / "spectrum.tsv").read_text().splitlines())
            yield [name, ours.seconds, ours.cpu_seconds, theirs.seconds, theirs.cpu_seconds,
                   ours.seconds / theirs.seconds, counted == distinct]

    print_table(["case", "seconds", "CPU seconds", "KMC3 seconds", "KMC3 CPU seconds", "ratio",
                 "same number of distinct 15-mers"], rows())


def small(work: Path) -> None:
    with reads_of(case("host20-clr")).open() as reads:
        lines = reads.readlines(1_000_000)
    (work / "small.fasta").write_text("".join(lines[:len(lines) // 2 * 2]))
    run = run_pipeline("metabcc-lr", work / "out", "--reads", work / "small.fasta", repeats=3)
    print_table(["input", "seconds", "MB"], [["1 MB of FASTA", run.seconds, run.peak_mb]])


if __name__ == "__main__":
    run_parts(accuracy, variants, speed, small)
