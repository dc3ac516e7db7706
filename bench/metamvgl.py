"""Accuracy, speed and scale of the metamvgl pipeline: metamvgl.py [accuracy] [variants] [agreement] [speed] [scale]

The published ESC and AMBER data are read from the folder `samples` beside the benchmark kit.
"""

import csv
import json
import random
from collections.abc import Iterator
from pathlib import Path

from common import THREADS, Word, case, kit, print_table, run_parts, run_pipeline, score, timed

CASES = ("gut20-spades", "gut20-megahit")
Row = list[object]


def gut20_inputs(folder: Path) -> list[Word]:
    return ["--assembly", folder, "--bins", folder / "metabat2.tsv", "--bam", *sorted(folder.glob("*.bam"))]


def write_esc(work: Path) -> tuple[list[Word], Path]:
    """The inputs, and a truth with lengths. The data has no contigs, whose bases the method does not use anyway."""
    esc = kit().parent / "samples/spades_esc"
    names = [line for line in (esc / "contigs.paths").read_text().split() if line[:5] == "NODE_" and line[-1] != "'"]
    length = {name: int(name.split("_")[3]) for name in names}
    (work / "contigs.fasta").write_text("".join(f">{name}\n{'N' * length[name]}\n" for name in names))
    truth = (line.split(",") for line in (esc / "truth_taxaassign.csv").read_text().split())
    (work / "truth.tsv").write_text("".join(f"{name}\t{genome}\t{length[name]}\n" for name, genome in truth))
    full_name = {name.split("_length")[0]: name for name in names}
    graphbin = (line.split(",") for line in (esc / "maxbin_graphbin_output.csv").read_text().split())
    (work / "graphbin.tsv").write_text("".join(f"{full_name[name]}\t{label}\n" for name, label in graphbin))
    inputs: list[Word] = ["--contigs", work / "contigs.fasta", "--graph", esc / "graph.topology.gfa"]
    inputs += ["--paths", esc / "contigs.paths", "--bins", esc / "maxbin_contig_bins.shortnames.csv"]
    return inputs, work / "truth.tsv"


def data_sets(work: Path) -> dict[str, tuple[list[Word], Path]]:
    return {name: (gut20_inputs(case(name)), case(name) / "truth.tsv") for name in CASES} | {"ESC": write_esc(work)}


def refine(work: Path, inputs: list[Word], truth: Path, *settings: str) -> dict[str, float]:
    out = work / f"out-{truth.parent.name}"
    flags = [word for setting in settings for word in ("--set", setting)]
    run_pipeline("metamvgl", out, *inputs, "--no-sequences", "--resume", *flags)
    return score(truth, out / "membership.tsv")


def accuracy(work: Path) -> None:
    keys = ("precision", "recall", "f1", "precision_bp", "f1_bp", "recovered")

    def rows() -> Iterator[Row]:
        for name, (inputs, truth) in data_sets(work).items():
            scores = refine(work, inputs, truth)
            yield [name, *(scores[key] for key in keys)]
        scores = score(work / "truth.tsv", work / "graphbin.tsv")
        yield ["ESC, GraphBin's output", *(scores[key] for key in keys)]

    print_table(["case", *keys], rows())


def variants(work: Path) -> None:
    """F1 by sequence and by base, with one choice changed at a time."""
    sets = data_sets(work)
    choices = ("", "propagate.laplacian=normalised", "agreeing_pairs.enabled=false", "last_cleaning.reach=1",
               "overlaps.contact=anywhere", "last_cleaning.reach=0", "propagate.exact_work=0")

    def rows() -> Iterator[Row]:
        for choice in choices:
            scores = (refine(work, inputs, truth, *choice.split()) for inputs, truth in sets.values())
            yield [choice or "defaults", *(f"{each['f1']:.2f} / {each['f1_bp']:.2f}" for each in scores)]

    print_table(["--set", *sets], rows())


def evaluate(work: Path, bins: Path, truth: Path) -> dict[str, float]:
    run_pipeline("evaluate", work / "scores", "--bins", bins, "--truth", truth)
    scores: dict[str, float] = json.loads((work / "scores/scores.json").read_text())
    return scores


def amber_difference(work: Path) -> float:
    """AMBER's published run leaves out circular elements: their bins from purity, themselves from completeness."""
    amber = kit().parent / "samples/amber"
    published = list(csv.DictReader((amber / "expected_scores.tsv").read_text().splitlines(), delimiter="\t"))[1]
    ours = evaluate(work, amber / "goofy_hypatia_2", amber / "gsa_mapping.binning")
    classes = (amber / "unique_common.tsv").read_text().splitlines()
    circular = {line.split()[0] for line in classes if "circular element" in line}
    bins = json.loads((work / "scores/scores.json").read_text())["per_bin"]
    kept = [each for each in bins if each["genome"] not in circular]
    ours["precision_bp"] = sum(each["purity"] * each["bases"] for each in kept) / sum(each["bases"] for each in kept)
    gold = (amber / "gsa_mapping.binning").read_text().splitlines(keepends=True)
    (work / "gold").write_text("".join(line for line in gold if not circular & set(line.split())))
    ours["recall_bp"] = evaluate(work, amber / "goofy_hypatia_2", work / "gold")["recall_bp"]
    titles = {"precision_bp": "Purity (bp)", "recall_bp": "Completeness (bp)", "ari": "Adjusted Rand index (seq)",
              "ari_bp": "Adjusted Rand index (bp)", "binned": "Percentage of binned sequences",
              "binned_bp": "Percentage of binned bp"}
    return max(abs(ours[key] - 100 * float(published[title])) for key, title in titles.items())


def agreement(work: Path) -> None:
    rows: list[Row] = [["evaluate and AMBER, largest difference", f"{amber_difference(work):.4f}"]]
    for folder in map(case, CASES):
        ours = evaluate(work, folder / "metabat2.tsv", folder / "truth.tsv")
        ours["species"] = ours["genomes"]
        theirs = score(folder / "truth.tsv", folder / "metabat2.tsv")
        difference = max(abs(round(ours[key], 2) - value) for key, value in theirs.items())
        rows.append([f"evaluate and the kit's scorer on {folder.name}, largest difference", difference])
    megahit = case("gut20-megahit")
    inputs: list[Word] = ["--contigs", megahit / "contigs.fasta", "--bins", megahit / "metabat2.tsv", "--no-sequences"]
    run_pipeline("metamvgl", work / "derived", *inputs)
    run_pipeline("metamvgl", work / "fastg", *inputs, "--graph", megahit / "contigs.fastg")
    same = (work / "derived/assignments.tsv").read_bytes() == (work / "fastg/assignments.tsv").read_bytes()
    rows.append(["the derived graph and contig2fastg's give the same assignments", same])
    print_table(["comparison", "result"], rows)


def speed(work: Path) -> None:
    def rows() -> Iterator[Row]:
        for name in CASES:
            bams = sorted(case(name).glob("*.bam"))
            samtools = sum(timed("samtools", "view", "-c", f"-@{THREADS}", bam, repeats=2).seconds for bam in bams)
            run = run_pipeline("metamvgl", work / "out", *gut20_inputs(case(name)), repeats=2)
            yield [name, run.seconds, run.cpu_seconds, run.peak_mb, samtools, 1.25 * samtools + 1]

    print_table(["case", "seconds", "CPU seconds", "MB", "samtools seconds", "target seconds"], rows())


def write_large_graph(work: Path, contigs: int, edges: int, bins: int) -> None:
    """Two views of one tangled component: 90% of the edges stay within a genome, and 5% of contigs are labelled."""
    numbers = random.Random(1)
    size = contigs // bins
    (work / "contigs.fa").write_text("".join(f">c{i}\nACGT\n" for i in range(contigs)))
    (work / "truth.tsv").write_text("".join(f"c{i}\t{i % bins}\t4\n" for i in range(contigs)))
    (work / "bins.tsv").write_text("".join(f"c{i}\tb{i % bins}\n" for i in range(contigs) if numbers.random() < 0.05))
    for view in ("first", "second"):
        with (work / f"{view}.gfa").open("w") as graph:
            graph.writelines(f"S\tc{i}\t*\n" for i in range(contigs))
            for _ in range(edges // 2):
                one = numbers.randrange(contigs)
                inside = numbers.random() < 0.9
                other = numbers.randrange(size) * bins + one % bins if inside else numbers.randrange(contigs)
                graph.write(f"L\tc{one}\t+\tc{other}\t+\t0M\n")


def scale(work: Path) -> None:
    write_large_graph(work, contigs=2_000_000, edges=5_000_000, bins=500)
    run = run_pipeline(Path(__file__).with_name("two-graphs.json"), work / "out", "--contigs", work / "contigs.fa",
                       "--first", work / "first.gfa", "--second", work / "second.gfa", "--bins", work / "bins.tsv",
                       "--truth", work / "truth.tsv")
    steps = json.loads((work / "out/run.json").read_text())["steps"]
    seconds = {step["id"]: step["seconds"] for step in steps}
    cleaning = seconds["first_cleaning"] + seconds["last_cleaning"]
    print_table(["cleaning seconds", "propagation seconds", "whole run seconds", "whole run MB"],
                [[cleaning, seconds["propagate"], run.seconds, run.peak_mb]])


if __name__ == "__main__":
    run_parts(accuracy, variants, agreement, speed, scale)
