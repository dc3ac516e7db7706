"""The metamvgl and evaluate pipelines, from the command line."""

import csv
import gzip
import json

from driver import results, run, table

# a - b - c - d - e - f - g is a chain, and h stands alone.
NAMES = "abcdefgh"
CONTIGS = "".join(f">{name}\nACGT\n" for name in NAMES)
GRAPH = "".join(f"S\t{name}\t*\n" for name in NAMES)
GRAPH += "".join(f"L\t{one}\t+\t{other}\t+\t0M\n" for one, other in zip("abcdef", "bcdefg"))


def chain_run(folder, bins, graph=GRAPH, **options):
    (folder / "contigs.fasta").write_text(CONTIGS)
    (folder / "assembly_graph.gfa.gz").write_bytes(gzip.compress(graph.encode()))
    (folder / "bins.csv").write_text(bins)
    return run("metamvgl", "--assembly", folder, "--bins", folder / "bins.csv", "-o", folder / "out", **options)


def scores(out):
    return json.loads((out / "scores.json").read_text())


def test_labels_spread_as_far_as_a_tie(tmp_path):
    chain_run(tmp_path, "a,left\nb,left\nf,../right\ng,../right\n")
    rows = {row[0]: (row[2], row[5]) for row in table(tmp_path / "out/assignments.tsv")[1:]}
    assert rows == {
        "a": ("left", "starting bin"), "b": ("left", "starting bin"), "c": ("left", "propagated"),
        "d": ("unbinned", "equally close to two bins"), "e": ("../right", "propagated"),
        "f": ("../right", "starting bin"), "g": ("../right", "starting bin"), "h": ("unbinned", "no path to a bin")}
    assert len(list((tmp_path / "out/bins").iterdir())) == 2


def test_labels_are_cleaned_where_they_meet(tmp_path):
    chain_run(tmp_path, "a,x\nb,x\ne,y\nf,y\n")
    assert dict(table(tmp_path / "out/membership.tsv")) == {"a": "x", "b": "x", "e": "y", "f": "y", "g": "y"}


def test_bandage_gets_the_bin_of_each_segment(tmp_path):
    graph = "".join(f"S\t{name}\t*\n" for name in ("EDGE_1", "tig002", "3", "4"))
    chain_run(tmp_path, 'a,"x,1"\nb,y\n', graph=graph + "P\ta\tEDGE_1+,3+\t*\nP\tb\t3+,tig002+\t*\nP\tc\t4+\t*\n")
    rows = list(csv.DictReader((tmp_path / "out/bandage.csv").read_text().splitlines()))
    assert {row["Name"]: row["Bin"] for row in rows} == {"1": "x,1", "2": "y", "3": "shared", "4": "unbinned"}
    assert len({row["Colour"] for row in rows}) == 4


def test_no_edge_and_no_label_are_results(tmp_path):
    assert "joins no two contigs" in chain_run(tmp_path, "a,x\n", graph=GRAPH[:GRAPH.index("L")]).stderr
    assert table(tmp_path / "out/membership.tsv") == [["a", "x"]]
    assert "no contig into a bin" in chain_run(tmp_path, "a,unbinned\n").stderr
    assert table(tmp_path / "out/membership.tsv") == []


def test_bins_within_an_output_folder_are_guarded_and_watched(tmp_path):
    chain_run(tmp_path, "a,x\nb,x\n")
    out = tmp_path / "out"
    before = results(out)
    words = ["metamvgl", "--assembly", tmp_path, "--bins", out]
    assert "would replace it" in run(*words, "-o", out, status=1).stderr
    assert results(out) == before
    run(*words, "-o", tmp_path / "next")
    (out / "bins/y.fa").write_text(">h\nACGT\n")
    run(*words, "-o", tmp_path / "next", "--resume")
    assert ["h", "y"] in table(tmp_path / "next/membership.tsv")


def test_faulty_bins_stop_the_run(tmp_path):
    assert "lists no contigs" in chain_run(tmp_path, "", status=1).stderr
    assert "'a' is in 'x' and 'y'" in chain_run(tmp_path, "a,x\nb,x\na,y\n", status=1).stderr
    assert "do not belong together" in chain_run(tmp_path, "k9,x\n", status=1).stderr


def test_a_community_gains_contigs_and_scores_itself_as_evaluate_does(tmp_path, community):
    truth = ["--truth", community / "contigs.truth.tsv"]
    for threads in (1, 3):
        run("metamvgl", "--contigs", community / "contigs.fasta", "--graph", community / "graph.gfa", "--bins",
            community / "bins.tsv", "--bam", community / "s1.sam", *truth, "-t", threads, "-o", tmp_path / str(threads))
    assert results(tmp_path / "1") == results(tmp_path / "3")
    refined = scores(tmp_path / "1")
    run("evaluate", "--bins", community / "bins.tsv", *truth, "-o", tmp_path / "before")
    assert refined["f1"] > scores(tmp_path / "before")["f1"] + 5
    for bins in ("1/membership.tsv", "1/assignments.tsv", "1/cami.binning", "1/bins"):
        run("evaluate", "--bins", tmp_path / bins, *truth, "-o", tmp_path / "again")
        assert scores(tmp_path / "again")["f1_bp"] == refined["f1_bp"]


def test_evaluate_takes_lengths_from_the_contigs(tmp_path):
    (tmp_path / "contigs.fa").write_text(">a\nAAAAAA\n>b\nCC\n>c\nGG\n")
    (tmp_path / "truth.csv").write_text("a,one\nb,two\nc,two\n")
    (tmp_path / "bins.csv").write_text("a,x\nb,x\n")
    words = ["--bins", tmp_path / "bins.csv", "--truth", tmp_path / "truth.csv", "-o", tmp_path / "out"]
    assert "nothing is scored by base" in run("evaluate", *words).stderr
    assert scores(tmp_path / "out")["precision_bp"] is None
    assert "by base      75.00      80.00" in run("evaluate", *words, "--contigs", tmp_path / "contigs.fa").stdout
