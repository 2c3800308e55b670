"""Arguments: a file of doubles with the source points and then as many target points, and their dimension."""

import json
import sys
import time

import numpy as np
import ot

source, target = np.fromfile(sys.argv[1]).reshape(2, -1, int(sys.argv[2]))
costs = ot.dist(source, target)
weights = ot.unif(len(source))
start = time.perf_counter()
# The default limit on iterations would stop it short of the optimum.
plan = ot.emd(weights, weights, costs, numItermax=10**9)
seconds = time.perf_counter() - start
print(json.dumps({"version": f"POT {ot.__version__}", "seconds": seconds, "loss": float((plan * costs).sum())}))
