"""tsne.embed against openTSNE and scikit-learn, on trinucleotide profiles of reads: tsne.py [small] [large]

MAGLOOM_BENCH_TSNE_PYTHON names a Python that has both peers. They take minutes, so their results are kept in the folder
`tsne` of the benchmark data, and reused.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from common import case, data, print_table, reads_of, run_parts, run_pipeline, timed

PERPLEXITY = 30
HERE = Path(__file__).parent
Array = NDArray[np.float64]
Affinities = tuple[NDArray[np.int64], NDArray[np.int64], Array]


def read_matrix(out: Path, columns: int, rows: int) -> Array:
    return np.loadtxt(out / "matrices/matrix.tsv", skiprows=1, usecols=range(1, columns + 1), max_rows=rows)


def squared_distances(points: Array) -> Iterator[Array]:
    """The distances between all rows, in blocks of rows."""
    centred = points - points.mean(axis=0)
    norms, ones = (centred ** 2).sum(axis=1), np.ones(len(points))
    left, right = np.column_stack([-2 * centred, norms, ones]), np.vstack([centred.T, ones, norms])
    return (left[first:first + 32] @ right for first in range(0, len(points), 32))


def affinities(points: Array) -> Affinities:
    """t-SNE's P over the exact nearest neighbours, as rows, columns and values."""
    count, nearest = len(points), 3 * PERPLEXITY
    found = np.vstack([np.argpartition(block, (0, nearest))[:, 1:nearest + 1].copy()
                       for block in squared_distances(points)])
    distances = np.array([((points[others] - point) ** 2).sum(axis=1) for point, others in zip(points, found)])
    distances -= distances.min(axis=1, keepdims=True)
    log_precision = -np.log(distances.mean(axis=1, keepdims=True))
    for halving in range(24):
        weights = np.exp(-np.exp(log_precision) * distances) + 1e-300
        weights /= weights.sum(axis=1, keepdims=True)
        entropy = -(weights * np.log(weights)).sum(axis=1, keepdims=True)
        log_precision += np.sign(entropy - np.log(PERPLEXITY)) * 8 / 2 ** halving
    rows, columns = np.repeat(np.arange(count), nearest), found.ravel()
    cells, cell_of = np.unique(np.concatenate([rows * count + columns, columns * count + rows]), return_inverse=True)
    return cells // count, cells % count, np.bincount(cell_of, np.tile(weights.ravel(), 2)) / (2 * count)


def divergence(wanted: Affinities, embedding: Array) -> float:
    """KL(P || Q), with Q normalised over all pairs."""
    rows, columns, values = wanted
    total = sum((1 / (1 + block)).sum() for block in squared_distances(embedding)) - len(embedding)
    kernel = 1 / (1 + ((embedding[rows] - embedding[columns]) ** 2).sum(axis=1))
    return float((values * np.log(values * total / kernel)).sum())


def compare(work: Path, points: Array) -> Iterator[list[object]]:
    count = len(points)
    np.savetxt(work / "points.tsv", np.column_stack([np.arange(count), points]), fmt="%.9g", delimiter="\t")
    ours = run_pipeline(HERE / "embed-table.json", work / "map", "--points", work / "points.tsv", threads=1)
    wanted = affinities(points)
    yield ["magloom", ours.cpu_seconds, 1.0, f"{divergence(wanted, read_matrix(work / 'map', 2, count)):.3f}"]
    for peer in ("openTSNE", "scikit-learn"):
        kept = data() / f"tsne/{peer}-{count}.npz"
        if not kept.exists():
            kept.parent.mkdir(exist_ok=True)
            np.save(work / "points.npy", points.astype(np.float32))
            timed("env", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", os.environ["MAGLOOM_BENCH_TSNE_PYTHON"],
                  HERE / "tsne_peer.py", peer, work / "points.npy", kept)
        result = np.load(kept)
        seconds, embedding = float(result["cpu_seconds"]), result["embedding"].astype(float)
        yield [peer, seconds, seconds / ours.cpu_seconds, f"{divergence(wanted, embedding):.3f}"]


def measure(work: Path, count: int) -> None:
    run_pipeline(HERE / "write-profiles.json", work / "profiles", "--reads", reads_of(case("host20-r10")))
    print_table(["program", "CPU seconds", "times magloom's", "KL divergence"],
                compare(work, read_matrix(work / "profiles", 32, count)))


def small(work: Path) -> None:
    measure(work, 5_000)


def large(work: Path) -> None:
    measure(work, 50_000)


if __name__ == "__main__":
    run_parts(small, large)
