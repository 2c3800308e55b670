import datetime
import decimal
import json
import re
import subprocess
from pathlib import Path

import fair_spark
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest
from pyspark.errors import PythonException
from pyspark.sql.functions import col, lit, when

ROLES = ["--protected=sex", "--baseline=male", "--outcome=wage"]
GRAPH = "examples/wages/wages.dag"


def by_id(table):
    return sorted(table.to_pylist(), key=lambda row: row["id"])


@pytest.fixture(scope="module")
def single_process(shell):
    """The twins that one run of the command gives, for rows with columns that are easy to spoil on the way."""
    wages = pyarrow.csv.read_csv("examples/wages/wages.csv")
    rows = range(len(wages))
    pq.write_table(wages, "training.parquet")
    people = wages.set_column(0, "id", pa.array([2**60 + i for i in rows]))
    for name, cells in {
        "zip": [f"{i:05}" if i % 7 else None for i in rows],
        "seen": [datetime.datetime(2024, 1, 1, microsecond=i, tzinfo=datetime.UTC) for i in rows],
        "born": [datetime.date(1960, 1, 1 + i % 28) for i in rows],
        "owed": [decimal.Decimal(i) / 100 for i in rows],
        "tags": [["a"] * (i % 3) for i in rows],
    }.items():
        people = people.append_column(name, pa.array(cells))
    pq.write_table(people, "people.parquet")
    shell(f"fair adapt training.parquet --graph {GRAPH} {' '.join(ROLES)} --id id --save model.fair --out fit.csv")
    shell("fair apply model.fair people.parquet --adapt-outcome --outside-column outside --out single.parquet")
    twins = by_id(pq.read_table("single.parquet"))
    assert sum(a["wage"] != b["wage"] for a, b in zip(twins, people.to_pylist(), strict=True)) > 100
    return twins


@pytest.fixture
def people(spark, single_process):
    return spark.read.parquet("people.parquet")


def apply(rows, flags=(), **options):
    flags = ["--adapt-outcome", *flags]
    twins = fair_spark.apply(rows, "model.fair", id="id", outside_column="outside", flags=flags, **options)
    return by_id(twins.toArrow())


@pytest.mark.parametrize(
    "partition",
    [lambda rows: rows.coalesce(1), lambda rows: rows.repartition(5), lambda rows: rows.repartition(6, "sex")],
    ids=["one", "five", "by group, with empty ones"],
)
def test_any_partitioning_equals_one_process(people, single_process, partition):
    assert apply(partition(people)) == single_process


@pytest.mark.parametrize("victim", ["$$", "$PPID"], ids=["the command", "the task's Python worker"])
def test_a_killed_task_is_retried(people, single_process, tmp_path, victim):
    flaky = tmp_path / "flaky"
    flaky.write_text(
        f"""#!/bin/sh
        echo run >> {tmp_path}/runs
        fair "$@" || exit
        if mkdir {tmp_path}/killed; then truncate --size=5000 twins.arrows; kill -9 {victim}; fi"""
    )
    flaky.chmod(0o755)
    assert apply(people.repartition(3), fair=str(flaky)) == single_process
    assert (tmp_path / "runs").read_text().count("run") == 4


def test_a_bad_row_fails_the_job_with_the_commands_message(people):
    with pytest.raises(PythonException, match=r"status 2.*astronaut"):
        apply(people.withColumn("occupation", lit("astronaut")))


def test_no_row_is_dropped_in_silence(people):
    gaps = people.withColumn("education", when(col("age") > 30, col("education")))
    with pytest.raises(PythonException, match="rows were dropped"):
        apply(gaps, ["--missing=drop"])


def test_rejects_and_summary_equal_those_of_one_process(people, shell):
    spoiled = people.withColumn("occupation", when(col("age") > 30, col("occupation")).otherwise("astronaut"))
    pq.write_table(spoiled.toArrow(), "spoiled.parquet")
    shell("fair apply model.fair spoiled.parquet --out kept.parquet --rejects bad.parquet --json > tally.json")
    drift = subprocess.run(["fair", "drift", "model.fair", "spoiled.parquet", "--json"], capture_output=True)
    tally, report = json.loads(Path("tally.json").read_text()), json.loads(drift.stdout)
    with fair_spark.apply_detailed(spoiled.repartition(2), "model.fair", id="id") as result:
        assert by_id(result.twins.toArrow()) == by_id(pq.read_table("kept.parquet"))
        rejects = result.rejects.toArrow()
    assert by_id(rejects.drop_columns("fair_reason")) == by_id(spoiled.where("age <= 30").toArrow())
    assert all("astronaut" in reason for reason in rejects["fair_reason"].to_pylist())
    assert (result.summary["rows"], result.summary["outside"]) == (tally["rows"], tally["outside"])
    assert result.summary["drift"]["drifted"]
    assert result.summary["drift"]["checks"] == report["checks"]


def test_twins_are_never_rounded_to_fit_a_column(people):
    with pytest.raises(PythonException, match="'wage' do not fit int32. Cast the column to double"):
        apply(people.withColumn("wage", col("wage").cast("int")))


def test_an_id_is_required(people):
    with pytest.raises(ValueError, match="no ID column 'id'"):
        apply(people.drop("id"))
    with pytest.raises(PythonException, match=r"status 2.*\bid\b"):
        apply(people.withColumn("id", when(col("age") > 30, col("id"))))


def test_spread_replicates_equal_one_process(people, spark, shell):
    flags = [*ROLES, "--learner=linear"]
    shell(
        f"fair bootstrap training.parquet --test people.parquet --graph {GRAPH} {' '.join(flags)} --id id"
        " --replicates 3 --format parquet --out-dir single"
    )
    expected = [by_id(pq.read_table(file)) for file in sorted(Path("single").iterdir())]
    training = spark.read.parquet("training.parquet").repartition(3)
    twins = fair_spark.bootstrap(training, people, id="id", replicates=3, graph=GRAPH, flags=flags, tasks=2)
    twins = twins.toArrow()
    copies = [twins.filter(pa.compute.field("replicate") == i).drop_columns("replicate") for i in range(3)]
    assert [by_id(copy) for copy in copies] == expected
    assert expected[0] != expected[1]


def test_the_manual(spark, shell):
    blocks = re.findall(r"^```(sh|python)\n(.*?)^```", Path("docs/production.md").read_text(), re.M | re.S)
    for language, code in blocks:
        if language == "sh":
            shell(code)
        else:
            exec(code, {})
    streamed = by_id(pq.read_table("twins.parquet"))
    assert by_id(pq.read_table("spark-twins")) == streamed
    assert by_id(pq.read_table("pipeline-twins").drop_columns("outside")) == streamed
    assert not json.loads(Path("spark-summary.json").read_text())["drift"]["drifted"]
    assert len(pq.read_table("spark-replicates")) == 4 * len(streamed)


def test_names_may_hold_dots_and_backticks(people, single_process, shell):
    names = {"id": "person.id", "education": "years.of.school", "zip": "zip `code`"}
    training = pq.read_table("training.parquet")
    pq.write_table(training.rename_columns([names.get(name, name) for name in training.column_names]), "dots.parquet")
    order = "--order=sex,years.of.school,wage"
    shell(f"fair adapt dots.parquet {order} {' '.join(ROLES)} --id person.id --save dots.fair --out fit.csv")
    dotted = people.toDF(*(names.get(name, name) for name in people.columns))
    pq.write_table(dotted.toArrow(), "dotted.parquet")
    shell("fair apply dots.fair dotted.parquet --outside-column is.outside --out expected.parquet")
    expected = pq.read_table("expected.parquet").sort_by("person.id").to_pylist()
    options = {"id": "person.id", "outside_column": "is.outside"}
    assert fair_spark.apply(dotted, "dots.fair", **options).toArrow().sort_by("person.id").to_pylist() == expected
    with fair_spark.apply_detailed(dotted, "dots.fair", **options) as result:
        assert result.twins.toArrow().sort_by("person.id").to_pylist() == expected
    replicates = fair_spark.bootstrap(dotted, dotted, id="person.id", replicates=1, flags=[order, *ROLES])
    assert (replicates.columns, replicates.count()) == ([*dotted.columns, "replicate"], len(expected))


def test_where_selects_rows_and_rejects_keep_their_own_cells(people, single_process):
    kept = [row["id"] for row in by_id(people.toArrow()) if row["age"] >= 40]
    spoiled = people.withColumn("occupation", when(col("id") == kept[-1], "astronaut").otherwise(col("occupation")))
    options = {"id": "id", "flags": ["--where=age >= 40"]}
    with fair_spark.apply_detailed(spoiled.repartition(2), "model.fair", **options) as result:
        assert [row["id"] for row in by_id(result.twins.toArrow())] == kept[:-1]
        assert [row["id"] for row in by_id(result.rejects.toArrow())] == kept[-1:]
        assert result.summary["where"]["data"] == {"kept": len(kept), "leftOut": len(single_process) - len(kept)}
