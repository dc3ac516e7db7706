#!/usr/bin/env python3
"""A clustering method for the stage external.cluster: rows of numbers come in, a cluster for each goes out.

    magloom run examples/own-clusterer --reads reads.fastq --program kmeans.py -o out
"""

import argparse
import sys

import numpy as np

parser = argparse.ArgumentParser()
parser.add_argument("--clusters", type=int, default=12)
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()

points = np.loadtxt(sys.stdin, ndmin=2)
random = np.random.default_rng(options.seed)
centres = random.choice(points, min(options.clusters, len(points)), replace=False)
for _ in range(30):
    labels = ((points[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)
    centres = np.array([points[labels == cluster].mean(axis=0) for cluster in np.unique(labels)])
np.savetxt(sys.stdout, labels, fmt="%d")
