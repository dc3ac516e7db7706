"""Embeds a matrix with openTSNE or scikit-learn, at its defaults and on one thread. tsne.py runs this.

    PYTHON tsne_peer.py openTSNE|scikit-learn POINTS.npy RESULT.npz
"""

import importlib
import sys
import time

import numpy as np


def main() -> None:
    peer, points_file, result_file = sys.argv[1:]
    points = np.load(points_file)
    tsne = importlib.import_module({"openTSNE": "openTSNE", "scikit-learn": "sklearn.manifold"}[peer]).TSNE
    model = tsne(perplexity=30, random_state=1, n_jobs=1)
    start = time.process_time()
    embedding = model.fit(points) if peer == "openTSNE" else model.fit_transform(points)
    np.savez(result_file, embedding=np.array(embedding), cpu_seconds=time.process_time() - start)


if __name__ == "__main__":
    main()
