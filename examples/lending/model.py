"""A lender's model of approval. Usage: model.py train|score FILE, with CSV on standard input; or model.py serve"""

import io
import json
import pickle
import sys
from pathlib import Path

import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

CATEGORIES = ["afam", "hschool", "single", "selfemp", "phist", "condomin", "insurance"]
NUMBERS = ["unemp", "chist", "mhist", "hirat", "pirat", "lvrat"]


def train(rows: pd.DataFrame) -> Pipeline:
    """Uses race only if the rows have it."""
    categories = [name for name in CATEGORIES if name in rows]
    inputs = make_column_transformer((OneHotEncoder(handle_unknown="ignore"), categories), (StandardScaler(), NUMBERS))
    return make_pipeline(inputs, LogisticRegression()).fit(rows[categories + NUMBERS], rows["deny"] == "no")


def score(model: Pipeline, rows: pd.DataFrame) -> list[float]:
    return model.predict_proba(rows[model.feature_names_in_])[:, 1].tolist()


def serve() -> None:
    """Answers the requests of compare.mjs, a line of JSON each."""
    models: list[Pipeline] = []
    for request in map(json.loads, sys.stdin):
        rows = pd.read_csv(io.StringIO(request["csv"]))
        if "model" in request:
            print(json.dumps(score(models[request["model"]], rows)), flush=True)
        else:
            models.append(train(rows))
            print(len(models) - 1, flush=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["train", file]:
            Path(file).write_bytes(pickle.dumps(train(pd.read_csv(sys.stdin))))
        case ["score", file]:
            print(*score(pickle.loads(Path(file).read_bytes()), pd.read_csv(sys.stdin)), sep="\n")
        case ["serve"]:
            serve()
        case _:
            sys.exit(__doc__)
