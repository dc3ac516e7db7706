"""The metabcc-lr pipeline and its variants."""

import json
import os
import random
import sys

import pytest

from driver import PROJECT, records, results, run, table


def scores_of(pipeline, folder, out, *words, **options):
    inputs = ["--reads", folder / "reads.fastq", "--truth", folder / "reads.truth.tsv"]
    run(pipeline, *inputs, *words, "-o", out, **options)
    return json.loads((out / "scores.json").read_text())


def write_fasta(path, sequences):
    path.write_text("".join(f">r{number}\n{bases}\n" for number, bases in enumerate(sequences)))
    return path


def test_finds_the_genomes_with_the_same_bytes_on_any_threads(community, tmp_path):
    outputs = []
    for threads in (1, 2, 8):
        assert scores_of("metabcc-lr", community, tmp_path, "--no-sequences", "-t", threads)["f1"] > 99
        outputs.append(results(tmp_path))
    assert outputs[0] == outputs[1] == outputs[2]
    assert [float(row[6]) for row in table(tmp_path / "summary.tsv")[1:]] == pytest.approx([250_000] * 4, rel=0.1)
    for _, length, name, confidence, _, reason in table(tmp_path / "assignments.tsv")[1:]:
        if int(length) < 1000:
            assert (name, confidence, reason) == ("unbinned", "NA", "too short")
        else:
            assert reason == "likeliest model" and 0.25 <= float(confidence) <= 1


def test_coverage_separates_genomes_of_one_composition(tmp_path):
    numbers = random.Random(1)
    reads = []
    for length, count in ((400_000, 500), (40_000, 1000)):
        genome = "".join(numbers.choices("ACGT", k=length))
        reads += [(genome * 2)[start:start + 2000] for start in numbers.choices(range(length), k=count)]
    run("metabcc-lr", "--reads", write_fasta(tmp_path / "reads.fa", reads), "-o", tmp_path / "out")
    assert [row[1] for row in table(tmp_path / "out/membership.tsv")] == ["bin_002"] * 500 + ["bin_001"] * 1000


@pytest.mark.parametrize("variant", ["composition-first", "both-at-once"])
def test_the_papers_alternatives(community, tmp_path, variant):
    assert scores_of(f"examples/{variant}", community, tmp_path, "--no-sequences")["f1"] > 50


def test_the_published_settings_need_a_larger_sample_than_small_data_gives(community, tmp_path):
    done = run("examples/metabcc-lr-as-published", "--reads", community / "reads.fastq", "-o", tmp_path)
    assert "drew 40 of" in done.stderr and "no bin was found" in done.stderr


def test_the_python_example(community, tmp_path):
    with_numpy = {**os.environ, "PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]}
    program = ["--program", PROJECT / "pipelines/examples/kmeans.py"]
    assert scores_of("examples/own-clusterer", community, tmp_path, *program, env=with_numpy)["f1"] > 95


@pytest.mark.parametrize("count, copies, binned", [(1, 1, 0), (3, 1, 0), (1, 300, 300), (40, 1, 40)])
def test_few_or_identical_reads(community, tmp_path, count, copies, binned):
    reads = [bases[:1500] for _, bases, _ in records(community / "reads.fastq") if len(bases) > 1500][:count] * copies
    done = run("metabcc-lr", "--reads", write_fasta(tmp_path / "reads.fa", reads), "-o", tmp_path / "out")
    assert len(table(tmp_path / "out/membership.tsv")) == binned
    assert ("no bin was found" in done.stderr) == (binned == 0)


def test_only_short_reads_give_no_bin_and_the_reason(tmp_path):
    done = run("metabcc-lr", "--reads", write_fasta(tmp_path / "reads.fa", ["ACGT" * 40] * 50), "-o", tmp_path / "out")
    assert "too short: 50" in done.stderr
