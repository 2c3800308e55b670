"""Runs the example, and computes its numbers again with pandas and scikit-learn."""

import json
import pickle
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
COMPAS = ROOT.parent / "shared/data/compas.csv"

pytestmark = pytest.mark.skipif(not COMPAS.exists(), reason="../shared/data/compas.csv is absent")


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("audit")


@pytest.fixture(scope="module")
def summary(folder: Path) -> dict[str, Any]:
    run = subprocess.run([HERE / "audit.sh", COMPAS, folder, "--json"], capture_output=True, text=True)
    assert run.returncode == 1 and "flipped for Non-White" in run.stderr, run.stderr
    return json.loads(run.stdout)


@pytest.fixture(scope="module")
def people(folder: Path, summary: dict[str, Any]) -> pd.DataFrame:
    """The audited rows, with their own risk and that of the twin that `fair apply` serves."""
    apply = ["node", ROOT / "apps/cli/dist/fair.js", "apply", "twins.fair", "audited.csv", "--out", "twins.csv"]
    subprocess.run(apply, cwd=folder, check=True)
    model = pickle.loads((folder / "risk.pickle").read_bytes())
    rows, twins = (pd.read_csv(folder / name) for name in ["audited.csv", "twins.csv"])
    own, twin = (model.predict_proba(table[model.feature_names_in_])[:, 1] for table in [rows, twins])
    return rows.assign(risk=own, twin_risk=twin)


def test_group_metrics_agree(summary: dict[str, Any], people: pd.DataFrame) -> None:
    for group in summary["groupMetrics"]["groups"]:
        rows = people[people.race == group["label"]]
        merits, favored = rows.two_year_recid == 0, rows.risk < 0.5
        (tn, fp), (fn, tp) = metrics.confusion_matrix(merits, favored)
        expected = {
            "selectionRate": favored.mean(),
            "truePositiveRate": metrics.recall_score(merits, favored),
            "falsePositiveRate": fp / (fp + tn),
            "falseNegativeRate": fn / (fn + tp),
            "falseOmissionRate": fn / (fn + tn),
            "falseDiscoveryRate": fp / (fp + tp),
            "precision": metrics.precision_score(merits, favored),
            "accuracy": metrics.accuracy_score(merits, favored),
            "auc": metrics.roc_auc_score(rows.two_year_recid, rows.risk),
            "rootMeanSquaredError": metrics.brier_score_loss(rows.two_year_recid, rows.risk) ** 0.5,
        }
        assert {name: group[name]["value"] for name in expected} == pytest.approx(expected)
    rates = (people.risk < 0.5).groupby(people.race).mean()
    ratio = summary["groupMetrics"]["disparities"]["demographicParityRatio"]
    assert ratio["value"] == pytest.approx(rates.min() / rates.max())


def test_flips_agree_and_exceed_the_placebo(summary: dict[str, Any], people: pd.DataFrame) -> None:
    flips = ((people.risk < 0.5) != (people.twin_risk < 0.5)).groupby(people.race).mean()
    found = {group["label"]: group["flipped"]["value"] for group in summary["counterfactualMetrics"]["groups"]}
    assert found == pytest.approx(flips.to_dict())
    assert flips["Non-White"] > max(group["flipped"]["most"] for group in summary["placebo"]["groups"])


def test_reasons_add_up_and_give_race_no_direct_share(folder: Path, people: pd.DataFrame) -> None:
    reasons = pd.read_csv(folder / "reasons.csv")
    assert list(reasons.id) == list(people.person)
    np.testing.assert_allclose(reasons.filter(like="share_").sum(axis=1), people.twin_risk - people.risk, atol=1e-12)
    np.testing.assert_allclose(reasons.share_race, 0, atol=1e-12)


def test_the_report_has_the_verdict(folder: Path, summary: dict[str, Any]) -> None:
    page = (folder / "report.html").read_text(encoding="utf-8")
    for text in ["Failed.", "a score below 0.5", "ROC curves by group", "Average reasons", "SHA-256"]:
        assert text in page
