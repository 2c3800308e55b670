"""Answers each line of JSON on standard input with one line on standard output. It keeps no state but a cache."""

import json
import logging
import sys
from functools import lru_cache
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

# Standard output carries the answers, so LightGBM must not print there.
lightgbm.register_logger(logging.getLogger("lightgbm"))

# Small trees with full leaves: a quantile in the tail rests on few of a leaf's rows.
TREES = 60
PARAMETERS = {"objective": "quantile", "num_leaves": 4, "min_data_in_leaf": 20, "learning_rate": 0.1}
REPEATABLE = {"deterministic": True, "force_col_wise": True, "num_threads": 1, "verbosity": -1}


def matrix(request: dict[str, Any]) -> NDArray[np.float64]:
    """The parents, in which null becomes NaN, and a constant column, since LightGBM needs at least one."""
    return np.array([*request["columns"], [0] * request["rowCount"]], dtype=np.float64).T


def fit(request: dict[str, Any]) -> dict[str, Any]:
    y = np.array(request["y"], dtype=np.float64)
    # LightGBM keeps its labels in single precision.
    center, scale = float(y.mean()), float(y.std()) or 1.0
    weights = None if request["weights"] is None else np.array(request["weights"]) / np.mean(request["weights"])
    data = lightgbm.Dataset(
        matrix(request), (y - center) / scale, weight=weights, categorical_feature=request["nominal"]
    )
    parameters = {**PARAMETERS, **REPEATABLE, "seed": request["seed"]}
    boosters = [lightgbm.train({**parameters, "alpha": level}, data, TREES) for level in request["levels"]]
    return {"center": center, "scale": scale, "boosters": [booster.model_to_string() for booster in boosters]}


@lru_cache(maxsize=512)
def load(text: str) -> lightgbm.Booster:
    return lightgbm.Booster(model_str=text)


def predict(request: dict[str, Any]) -> object:
    x = matrix(request)
    grid = np.array([load(text).predict(x, num_threads=1) for text in request["boosters"]]).T
    # Each level has its own trees, so they may cross.
    return (request["center"] + request["scale"] * np.sort(grid, axis=1)).ravel().tolist()


def main() -> None:
    for line in sys.stdin:
        request = json.loads(line)
        try:
            reply = {"answer": fit(request) if request["task"] == "fit" else predict(request)}
        except (lightgbm.basic.LightGBMError, ValueError) as error:
            reply = {"error": str(error)}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
