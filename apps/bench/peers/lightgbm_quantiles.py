"""The yardstick's job, with one model for each level. Argument: a CSV file of the first 35,000 census rows."""

import json
import sys
import time

import lightgbm
import numpy as np
import pandas as pd

TRAINING_ROWS = 30_000
LEVELS = (0.25, 0.5, 0.75)

census = pd.read_csv(sys.argv[1], dtype={"industry": str})
salary = np.log(census.pop("salary"))
census = census.astype({name: "category" for name in census if not pd.api.types.is_numeric_dtype(census[name])})
start = time.perf_counter()
losses: list[float] = []
for level in LEVELS:
    model = lightgbm.LGBMRegressor(objective="quantile", alpha=level, n_jobs=2, verbose=-1)
    model.fit(census[:TRAINING_ROWS], salary[:TRAINING_ROWS])
    errors = salary[TRAINING_ROWS:] - model.predict(census[TRAINING_ROWS:])
    losses.append(float((errors * (level - (errors < 0))).mean()))
seconds = time.perf_counter() - start
print(json.dumps({"version": f"LightGBM {lightgbm.__version__}", "seconds": seconds, "loss": float(np.mean(losses))}))
