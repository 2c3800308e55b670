"""Runs the two guides as they are written, and checks what they hand over with pandas and scikit-learn."""

import io
import json
import os
import pickle
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SCORER = "--scorer 'python model.py score approval.pickle'"


def shell(folder: Path, script: str) -> str:
    path = f"{folder}{os.pathsep}{os.environ['PATH']}"
    command = ["bash", "-euo", "pipefail", "-c", script]
    return subprocess.check_output(command, cwd=folder, env={**os.environ, "PATH": path}, text=True)


def follow(guide: str, folders: pytest.TempPathFactory) -> Path:
    """The folder in which the guide was followed, with what it printed in `printed.txt`."""
    folder = shutil.copytree(HERE, folders.mktemp(guide), dirs_exist_ok=True)
    (folder / "node_modules").symlink_to(ROOT / "node_modules")
    (folder / "fair").write_text(f'#!/bin/sh\nexec node "{ROOT}/apps/cli/dist/fair.js" "$@"\n')
    (folder / "fair").chmod(0o755)
    blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / f"docs/guides/{guide}.md").read_text(), re.M | re.S)
    (folder / "printed.txt").write_text(shell(folder, "".join(blocks)))
    return folder


@pytest.fixture(scope="module")
def audited(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return follow("audit-a-model", tmp_path_factory)


@pytest.fixture(scope="module")
def built(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return follow("build-a-fair-model", tmp_path_factory)


def chances(file: Path, rows: pd.DataFrame) -> pd.Series:
    model = pickle.loads(file.read_bytes())
    return pd.Series(model.predict_proba(rows[model.feature_names_in_])[:, 1], rows.index)


def test_a_model_without_race_fails_the_gate(audited: Path) -> None:
    assert "afam" not in pickle.loads((audited / "blind.pickle").read_bytes()).feature_names_in_
    rows = pd.read_csv(audited / "applicants.csv")
    rates = (chances(audited / "blind.pickle", rows) >= 0.75).groupby(rows.afam).mean()
    finding = (audited / "finding.txt").read_text()
    assert finding.startswith("Failed on 2 limits")
    assert f"at {rates['yes'] / rates['no']:.3f} [" in finding
    assert "The gate failed with status 1." in (audited / "printed.txt").read_text()
    assert list(pd.read_csv(audited / "reasons.csv").id) == list(rows.id)
    assert "Failed." in (audited / "audit.html").read_text()


def test_the_fair_score_closes_the_gap_at_the_same_rate(built: Path) -> None:
    comparison = json.loads((built / "comparison.json").read_text())
    metrics = {one["label"]: one["metrics"] for one in comparison["alternatives"]}
    gaps = {label: one["disparities"]["demographicParityDifference"]["value"] for label, one in metrics.items()}
    assert gaps["Fair score"] < 0.07 < gaps["Without attribute"] < gaps["Model as it is"]
    scored = pd.read_csv(built / "scored.csv")
    assert (scored.fair_score >= 0.85).mean() == pytest.approx(comparison["selectionRate"], abs=0.03)
    assert all(label in (built / "comparison.svg").read_text() for label in metrics)


def test_the_baseline_keeps_its_scores_and_the_audit_passes(built: Path) -> None:
    scored = pd.read_csv(built / "scored.csv")
    pd.testing.assert_frame_equal(scored.drop(columns="fair_score"), pd.read_csv(built / "applicants.csv"))
    baseline = scored[scored.afam == "no"]
    np.testing.assert_allclose(baseline.fair_score, chances(built / "approval.pickle", baseline))
    assert "Passed." in (built / "audit.html").read_text()


def test_reasons_add_up_and_blame_no_record_that_is_clean(built: Path) -> None:
    reasons, refused = (pd.read_csv(built / name) for name in ["reasons.csv", "refused.csv"])
    np.testing.assert_allclose(reasons.base + reasons.filter(like="share_").sum(axis=1), refused.fair_score)
    assert list(reasons.value_phist) == list(refused.phist)
    clean = reasons[reasons.value_phist == "no"]
    assert len(clean) > 0 and "share_phist" not in set(clean.filter(like="share_").idxmin(axis=1))


def test_doubling_the_draws_changes_under_a_hundredth_of_decisions(built: Path) -> None:
    shell(built, f"fair score twins.fair training.csv {SCORER} --draws 256 --save doubled.fair --json")
    doubled = pd.read_csv(io.StringIO(shell(built, f"fair score doubled.fair applicants.csv {SCORER}")))
    scored = pd.read_csv(built / "scored.csv")
    assert ((scored.fair_score >= 0.85) != (doubled.fair_score >= 0.85)).mean() < 0.01
