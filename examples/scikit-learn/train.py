"""Splits the defendants, and trains a risk model that never sees race. Usage: train.py FILE FOLDER"""

import pickle
import sys
from pathlib import Path

import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

CATEGORIES = ["sex", "c_charge_degree"]
NUMBERS = ["age", "juv_fel_count", "juv_misd_count", "juv_other_count", "priors_count"]


def main(source: Path, folder: Path) -> None:
    rows = pd.read_csv(source).rename_axis("person")
    # Equal halves, since the placebo floor is too high on fewer rows than the twins were fitted on.
    training, audited = rows.iloc[::2], rows.iloc[1::2]
    training.to_csv(folder / "training.csv")
    audited.to_csv(folder / "audited.csv")
    inputs = make_column_transformer((OneHotEncoder(), CATEGORIES), (StandardScaler(), NUMBERS))
    model = make_pipeline(inputs, LogisticRegression())
    model.fit(training[CATEGORIES + NUMBERS], training["two_year_recid"])
    (folder / "risk.pickle").write_bytes(pickle.dumps(model))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
