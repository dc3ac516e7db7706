"""What holds for every binning pipeline."""

import json
import random

import pytest

from driver import records, results, run, run_record, table, written_records

READ_PIPELINES = ["metabcc-lr", "bin-reads"]
PIPELINES = [*READ_PIPELINES, "metamvgl", "refine-bins", "bin-contigs"]


def inputs(pipeline, data):
    if pipeline in READ_PIPELINES:
        return ["--reads", data / "reads.fastq", "--truth", data / "reads.truth.tsv"]
    bins = [] if pipeline == "bin-contigs" else ["--bins", data / "bins.tsv"]
    return ["--contigs", data / "contigs.fasta", "--graph", data / "graph.gfa", *bins,
            "--bam", data / "s1.sam", data / "s2.sam", "--truth", data / "contigs.truth.tsv"]


@pytest.fixture(scope="module", params=PIPELINES)
def finished(request, community, tmp_path_factory):
    out = tmp_path_factory.mktemp(request.param)
    run(request.param, *inputs(request.param, community), "-o", out, "-t", 2)
    return request.param, out


def test_every_sequence_is_written_once_and_unchanged(finished, community):
    pipeline, out = finished
    given = records(inputs(pipeline, community)[1])
    assert written_records(out) == sorted(given)
    rows = table(out / "assignments.tsv")[1:]
    assert [(row[0], int(row[1])) for row in rows] == [(header, len(bases)) for header, bases, _ in given]
    in_files = sorted([header, file.stem] for file in out.glob("bins/*") for header, _, _ in records(file))
    assert sorted(table(out / "membership.tsv")) == in_files == sorted(
        [row[0], row[2]] for row in rows if row[2] != "unbinned")


def test_the_demo_community_is_binned_well(finished):
    _, out = finished
    sizes = [int(row[2]) for row in table(out / "summary.tsv")[1:]]
    assert len(sizes) == 4 and sizes == sorted(sizes, reverse=True)
    assert json.loads((out / "scores.json").read_text())["f1_bp"] > 90


def test_the_report_has_a_map(finished):
    assert "t-SNE of composition" in (finished[1] / "report.html").read_text()


@pytest.mark.parametrize("threads", [1, 8])
def test_the_bytes_do_not_depend_on_the_threads(finished, community, tmp_path, threads):
    pipeline, out = finished
    run(pipeline, *inputs(pipeline, community), "-o", tmp_path, "-t", threads)
    assert results(tmp_path) == results(out)


def test_a_resumed_run_gives_the_same_bytes(finished, community):
    pipeline, out = finished
    fresh = results(out)
    run(pipeline, *inputs(pipeline, community), "-o", out, "--resume")
    assert results(out) == fresh
    assert {step["status"] for step in run_record(out)["steps"] if step["use"] == "sequences.load"} == {"reused"}


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_a_wrong_truth_is_refused_before_any_binning(pipeline, community, tmp_path):
    (tmp_path / "other.tsv").write_text("x1\tone\nx2\ttwo\n")
    words = [*inputs(pipeline, community)[:-1], tmp_path / "other.tsv", "-o", tmp_path / "out"]
    assert "other.tsv do not belong together" in run(pipeline, *words, status=1).stderr
    assert all(file.name.startswith(("load", "bin_files")) for file in tmp_path.glob("out/.magloom/checkpoints/*"))


def test_retuning_dbscan_does_not_read_the_reads_again(community, tmp_path):
    words = ["metabcc-lr", "--reads", community / "reads.fastq", "--no-sequences"]
    retuned = ["--set", "by_composition.min_points=25"]
    run(*words, "-o", tmp_path / "resumed")
    run(*words, "-o", tmp_path / "resumed", "--resume", *retuned)
    steps = run_record(tmp_path / "resumed")["steps"]
    ran = {step["use"] for step in steps if step["status"] == "ran"}
    assert "dbscan.cluster" in ran and not ran & {"sequences.load", "kmers.count", "tsne.embed"}
    run(*words, "-o", tmp_path / "fresh", *retuned)
    assert results(tmp_path / "resumed") == results(tmp_path / "fresh")


def test_depth_a_binning_and_its_evaluation_share_a_folder(community, tmp_path):
    contigs = ["--contigs", community / "contigs.fasta", "-o", tmp_path]
    run("depth", *contigs, "--bam", community / "s1.sam")
    run("bin-contigs", *contigs, "--depth", tmp_path / "depth.tsv")
    run("evaluate", "--bins", tmp_path / "bins", "--truth", community / "contigs.truth.tsv", "-o", tmp_path)
    assert (tmp_path / "scores.json").exists() and (tmp_path / "bins/bin_001.fa").exists()
    run("bin-contigs", *contigs, "--depth", tmp_path / "depth.tsv", "--no-sequences")
    assert not (tmp_path / "scores.json").exists() and not (tmp_path / "bins").exists()


def dna(length):
    return "".join(random.Random(length).choices("ACGT", k=length))


ODD_INPUTS = {
    "one": lambda: [dna(5000)],
    "all N": lambda: ["N" * 5000] * 50,
    "identical": lambda: [dna(3000)] * 500,
    "one letter": lambda: ["A" * 3000] * 300,
    "empty records": lambda: ["", "", "A"],
    "10 Mb": lambda: [dna(10_000_000), dna(2000)],
}


@pytest.fixture(scope="module", params=ODD_INPUTS)
def odd_file(request, tmp_path_factory):
    file = tmp_path_factory.mktemp("odd") / "odd.fa"
    file.write_text("".join(f">s{i}\n{bases}\n" for i, bases in enumerate(ODD_INPUTS[request.param]())))
    return file


def bare_inputs(pipeline, sequences, folder):
    """The sequences, and for a refiner the first of them as a bin and as a graph."""
    if pipeline not in ("metamvgl", "refine-bins"):
        return ["--reads" if pipeline in READ_PIPELINES else "--contigs", sequences]
    (folder / "bins.tsv").write_text("s0\tfirst\n")
    (folder / "graph.gfa").write_text("S\ts0\t*\n")
    return ["--contigs", sequences, "--bins", folder / "bins.tsv", "--graph", folder / "graph.gfa"]


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_odd_input_gives_a_whole_result(odd_file, tmp_path, pipeline):
    log = run(pipeline, *bare_inputs(pipeline, odd_file, tmp_path), "-o", tmp_path).stderr
    assert written_records(tmp_path) == sorted(records(odd_file))
    assert table(tmp_path / "membership.tsv") or "no bin was found (" in log


@pytest.mark.parametrize("pipeline", PIPELINES)
def test_an_empty_file_is_an_error(tmp_path, pipeline):
    (tmp_path / "empty.fa").touch()
    words = [*bare_inputs(pipeline, "empty.fa", tmp_path), "-o", "out"]
    assert "empty.fa: holds no sequences" in run(pipeline, *words, cwd=tmp_path, status=1).stderr


def test_contigs_from_a_pipe_keep_the_coverage_in_their_headers(community, tmp_path):
    contigs = records(community / "contigs.fasta")
    text = "".join(f">{name} coverage={5 + i % 2 * 200}\n{bases}\n" for i, (name, bases, _) in enumerate(contigs))
    (tmp_path / "contigs.fa").write_text(text)
    run("bin-contigs", "--contigs", tmp_path / "contigs.fa", "-o", tmp_path / "file")
    run("bin-contigs", "--contigs", "-", "-o", tmp_path / "pipe", input=text)
    assert results(tmp_path / "pipe") == results(tmp_path / "file")
