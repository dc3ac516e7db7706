"""Every pipeline for contigs gives a whole result, or a plain error, on graphs, bins and depths that are odd."""

import random

import pytest

from driver import SANITIZED, records, run, table, written_records

REFINERS = ["metamvgl", "refine-bins"]


def run_on(pipeline, contigs, graph, bins, out, *words, **options):
    starting_bins = [] if pipeline == "bin-contigs" else ["--bins", bins]
    return run(pipeline, "--contigs", contigs, "--graph", graph, *starting_bins, "-o", out, *words, **options).stderr


def write(path, lines):
    path.write_text("".join(line + "\n" for line in lines))
    return path


@pytest.mark.parametrize("pipeline", [*REFINERS, "bin-contigs"])
def test_a_graph_without_edges(community, tmp_path, pipeline):
    lines = [line for line in (community / "graph.gfa").read_text().splitlines() if not line.startswith("L")]
    graph = write(tmp_path / "graph.gfa", lines)
    run_on(pipeline, community / "contigs.fasta", graph, community / "bins.tsv", tmp_path / "out")
    assert written_records(tmp_path / "out") == sorted(records(community / "contigs.fasta"))
    assert len(table(tmp_path / "out/summary.tsv")[1:]) == 4


@pytest.mark.parametrize("pipeline", REFINERS)
@pytest.mark.parametrize("label", ["unbinned", "only", "../../x"])
def test_no_label_or_a_single_one(community, tmp_path, pipeline, label):
    rows = table(community / "bins.tsv")
    bins = write(tmp_path / "bins.tsv", [f"{name}\t{label}" for name, its_bin in rows if its_bin == rows[0][1]])
    out = tmp_path / "deep/out"
    log = run_on(pipeline, community / "contigs.fasta", community / "graph.gfa", bins, out)
    assert written_records(out) == sorted(records(community / "contigs.fasta"))
    assert list(out.parent.iterdir()) == [out]
    assert ("no contig into a bin" in log) == (label == "unbinned")
    assert (label in dict(table(out / "membership.tsv")).values()) == (label != "unbinned")


@pytest.mark.parametrize("pipeline", ["refine-bins", "bin-contigs"])
@pytest.mark.parametrize("depth, cause", [("NaN", "NaN"), ("inf", "inf"), ("-1", "negative")])
def test_a_depth_that_cannot_be(community, tmp_path, pipeline, depth, cause):
    names = [name for name, _, _ in records(community / "contigs.fasta")]
    depths = write(tmp_path / "depth.tsv", [f"{name}\t{depth if i == 6 else 3}" for i, name in enumerate(names)])
    message = run_on(pipeline, community / "contigs.fasta", community / "graph.gfa", community / "bins.tsv",
                     tmp_path / "out", "--depth", depths, status=1)
    assert "depth.tsv, line 7" in message and cause in message


def test_contigs_of_one_name_are_refused(tmp_path):
    contigs = write(tmp_path / "contigs.fa", [">a", "ACGT", ">b", "ACGT", ">a again", "GGGG"])
    message = run("bin-contigs", "--contigs", contigs, "-o", tmp_path / "out", status=1).stderr
    assert "contigs.fa, record 3: the name 'a' is also that of" in message


SPOKES = range(30_000 if SANITIZED else 1_000_000)


@pytest.fixture(scope="module")
def hubs(tmp_path_factory):
    """A contig with a million neighbours, half at each end, and a segment that a million contigs run through."""
    folder = tmp_path_factory.mktemp("hubs")
    long_contigs = {name: "".join(random.Random(name).choices("ACGT", k=300_000)) for name in ("hub", "c0", "c1")}
    names = ["hub", *(f"c{i}" for i in SPOKES)]
    write(folder / "contigs.fa", [f">{name}\n{long_contigs.get(name, 'ACGT')}" for name in names])
    write(folder / "bins.tsv", ["c0\tleft", "c1\tleft"])
    segments = [f"S\t{name}\t*" for name in names]
    write(folder / "links.gfa", segments + [f"L\thub\t{'+-'[i % 2]}\tc{i}\t+\t0M" for i in SPOKES])
    write(folder / "paths.gfa", ["S\t1\t*", "S\t2\t*", "L\t1\t+\t2\t+\t0M", *(f"P\t{name}\t1+\t*" for name in names)])
    return folder


@pytest.mark.parametrize("pipeline, graph", [("metamvgl", "links.gfa"), ("metamvgl", "paths.gfa"),
                                             ("refine-bins", "links.gfa")])
def test_a_hub_with_a_million_neighbours(hubs, tmp_path, pipeline, graph):
    run_on(pipeline, hubs / "contigs.fa", hubs / graph, hubs / "bins.tsv", tmp_path, "--no-sequences")
    assert (tmp_path / "assignments.tsv").read_bytes().count(b"\n") == len(SPOKES) + 2
    assert {"c0", "c1"} <= dict(table(tmp_path / "membership.tsv")).keys()
