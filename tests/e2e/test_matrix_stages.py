"""The stages that work on any matrix, run through small pipelines on tables."""

import sys

import numpy as np
import pytest
from sklearn.cluster import DBSCAN
from sklearn.datasets import make_blobs
from sklearn.manifold import trustworthiness

from driver import results, run, table, write_pipeline

READ = {"id": "read", "use": "table.read-matrix", "in": {"file": "$points"}}


def write_labels(source):
    return {"id": "labels", "use": "table.write-labels", "in": {"items": "read.items", "labels": source}}


def write_matrix(source):
    return {"id": "matrix", "use": "table.write-matrix", "in": {"items": "read.items", "matrix": source}}


def run_on(folder, points, steps, *words, inputs=(), **options):
    lines = (f"r{row}\t" + "\t".join(map(repr, values)) + "\n" for row, values in enumerate(np.array(points).tolist()))
    (folder / "points.tsv").write_text("".join(lines))
    pipeline = write_pipeline(folder / "pipeline.json", [READ, *steps], description="A test.",
                              inputs={name: {"help": name} for name in ("points", *inputs)})
    return run(pipeline, "--points", folder / "points.tsv", *words, "-o", folder / "out", **options)


def labels_of(folder, count):
    found = dict(table(folder / "out/labels/labels.tsv")[1:])
    return [int(found.get(f"r{row}", -1)) for row in range(count)]


@pytest.mark.parametrize("columns, radius, min_points", [(2, 0.35, 5), (2, 0.6, 25), (1, 0.03, 12), (6, 1.6, 8)])
def test_dbscan_gives_scikit_learns_clusters(tmp_path, columns, radius, min_points):
    points = make_blobs(3000, columns, centers=9, random_state=columns)[0].astype(np.float32).astype(float)
    step = {"id": "cluster", "use": "dbscan.cluster", "in": {"points": "read.matrix"},
            "params": {"radius": radius, "min_points": min_points}}
    run_on(tmp_path, points, [step, write_labels("cluster")])
    expected = DBSCAN(eps=radius, min_samples=min_points).fit(points)
    assert len(expected.core_sample_indices_) < (expected.labels_ >= 0).sum() < len(points), "needs borders and noise"
    assert labels_of(tmp_path, len(points)) == expected.labels_.tolist()


def test_dbscan_agrees_on_a_grid_where_distances_equal_the_radius(tmp_path):
    points = np.random.default_rng(1).integers(0, 40, (1200, 2)).astype(float)
    step = {"id": "cluster", "use": "dbscan.cluster", "in": {"points": "read.matrix"}, "params": {"radius": 1}}
    run_on(tmp_path, points, [step, write_labels("cluster")])
    assert labels_of(tmp_path, len(points)) == DBSCAN(eps=1).fit_predict(points).tolist()


def test_tsne_keeps_neighbours(tmp_path):
    points = make_blobs(800, 20, centers=8, random_state=1)[0]
    run_on(tmp_path, points, [{"id": "map", "use": "tsne.embed", "in": {"points": "read.matrix"}}, write_matrix("map")])
    header, *rows = table(tmp_path / "out/matrices/matrix.tsv")
    assert header == ["name", "x", "y"]
    # scikit-learn's own t-SNE reaches 0.98 here, and the first two principal axes 0.95.
    assert trustworthiness(points, np.array([row[1:] for row in rows], float)) > 0.975


def test_odd_groups_under_per_give_the_same_bytes_on_any_threads(tmp_path):
    two_blobs = make_blobs(400, centers=[[0, 0], [40, 0]], random_state=1, shuffle=False)[0]
    points = [*two_blobs, *[[1000, 0]] * 50, [2000, 0], [3000, 0], [3000, 1], [3001, 0], [np.nan, 0]]
    steps = [
        {"id": "groups", "use": "dbscan.cluster", "in": {"points": "read.matrix"},
         "params": {"radius": 100, "min_points": 1}},
        {"id": "map", "use": "tsne.embed", "per": "groups", "in": {"points": "read.matrix"}},
        {"id": "cluster", "use": "dbscan.cluster", "per": "groups", "in": {"points": "map"}, "params": {"min_rows": 4}},
        write_matrix("map"), write_labels("cluster")]
    outputs = []
    for threads in (1, 2, 8):
        run_on(tmp_path, points, steps, "-t", threads)
        outputs.append(results(tmp_path / "out"))
    assert outputs[0] == outputs[1] == outputs[2]
    assert labels_of(tmp_path, len(points)) == [0] * 200 + [1] * 200 + [2] * 50 + [3, 4, 4, 4, -1]


def test_joined_columns_stand_side_by_side(tmp_path):
    step = {"id": "join", "use": "table.join-columns", "in": {"matrices": ["read.matrix", "read.matrix"]}}
    run_on(tmp_path, [[1, 2.5], [np.nan, 3], [4, 5]], [step, write_matrix("join")])
    rows = table(tmp_path / "out/matrices/matrix.tsv")[1:]
    assert rows == [["r0", "1", "2.5", "1", "2.5"], ["r2", "4", "5", "4", "5"]]


def run_program(folder, source, *arguments, mode=0o755, **options):
    program = folder / "my method; $(x).py"
    program.write_text(f"#!{sys.executable}\nimport sys\n{source}\n")
    program.chmod(mode)
    step = {"id": "own", "use": "external.cluster", "in": {"program": "$program", "points": "read.matrix"},
            "params": {"arguments": list(arguments)}}
    return run_on(folder, [[70, 1], [np.nan, 1], [-5, 1], [3, 1], [70, 2]], [step, write_labels("own")],
                  "--program", program, inputs=["program"], **options)


def test_a_program_gets_the_rows_and_its_arguments_untouched(tmp_path):
    arguments = ["two words", "$HOME", "*", "a; b", "", "'"]
    done = run_program(tmp_path, f"assert sys.argv[1:-1] == {arguments!r} and 0 <= int(sys.argv[-1]) < 2**31\n"
                                 "print('a remark', file=sys.stderr)\n"
                                 "for line in sys.stdin: print(float(line.split()[0]))", *arguments, "{seed}")
    assert labels_of(tmp_path, 5) == [0, -1, -1, 1, 0]
    assert "a remark" in done.stderr


@pytest.mark.parametrize("source, mode, message", [
    ("sys.exit('no such method')", 0o755, "no such method"),
    ("sys.exit(3)", 0o755, "exited with status 3"),
    ("import os; os.kill(os.getpid(), 9)", 0o755, "was killed by signal 9"),
    ("print(1)", 0o755, "printed 1 labels for 4 rows"),
    ("print('1\\n0.5')", 0o755, "printed '0.5' on line 2"),
    ("", 0o644, "must be executable"),
])
def test_a_failing_program_is_explained(tmp_path, source, mode, message):
    assert message in run_program(tmp_path, source, mode=mode, status=1).stderr
