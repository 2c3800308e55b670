"""Runs the fair command on Spark: a saved model over every partition, or bootstrap replicates side by side."""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
from pyspark import cloudpickle
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import LongType, StringType, StructField, StructType

# Tasks then carry this module's code, so the executors need not have the file.
cloudpickle.register_pickle_by_value(sys.modules[__name__])

Batches = Iterator[pa.RecordBatch]
Summary = dict[str, Any]

# A task's one output holds twins, rejects and its summary. These columns tell them apart.
REASON, TALLY, DRIFT_STATE = MARKS = ("fair_reason", "fair_tally", "fair_drift_state")


@dataclass(frozen=True)
class Applied:
    """What `apply_detailed` gives."""

    twins: DataFrame
    """The twins of the usable rows."""
    rejects: DataFrame
    """The other rows as they came, with the cause in `fair_reason`."""
    summary: Summary
    """The `rows`, `outside` and `where` of `fair apply --json` over all partitions, and as `drift` the drift report."""


def apply(
    rows: DataFrame,
    model: str | Path,
    *,
    id: str,
    outside_column: str | None = None,
    flags: Sequence[str] = (),
    fair: str = "fair",
) -> DataFrame:
    """Gives every row its twin, by running `fair apply` on each partition.

    Args:
        rows: The people to adapt.
        model: A model file on the driver.
        id: The column that identifies people. Without it, a twin would depend on the partitioning.
        outside_column: A column to add, naming the variables in which a row lies outside the training range.
        flags: More flags of `fair apply`.
        fair: The command, as the executors find it.
    """
    _require_id(rows, id)
    added = [outside_column] if outside_column else []
    job = _ApplyJob(Path(model).read_bytes(), id, added, list(flags), fair)
    return _map_batches(rows, job.twins, _output_schema(rows, [StructField(name, StringType()) for name in added]))


@contextmanager
def apply_detailed(
    rows: DataFrame,
    model: str | Path,
    *,
    id: str,
    outside_column: str | None = None,
    flags: Sequence[str] = (),
    fair: str = "fair",
    keep_rejects: bool = True,
    drift: bool = True,
) -> Iterator[Applied]:
    """As `apply`, with rejects and a summary. It runs at once, and keeps its tables cached inside the `with` block.

    Args:
        keep_rejects: Whether a bad row is set aside. Otherwise it fails the job.
        drift: Whether to compare the rows with the training rows, which needs a model saved by `fair adapt`.
    """
    _require_id(rows, id)
    added = [outside_column] if outside_column else []
    job = _ApplyJob(Path(model).read_bytes(), id, added, list(flags), fair, keep_rejects, drift)
    fields = _output_schema(rows, [StructField(name, StringType()) for name in (*added, *MARKS)])
    schema = StructType([StructField(field.name, field.dataType, True, field.metadata) for field in fields])
    marked = _map_batches(rows, job.marked_rows, schema).persist()
    try:
        # Summaries travel as rows, since an accumulator would count a retried task twice.
        tallies = marked.where(marked[TALLY].isNotNull())
        summary = _add_tallies([json.loads(tally) for (tally,) in tallies.select(TALLY).collect()])
        if drift and summary["rows"]["read"] > 0:
            merged = tallies.select(DRIFT_STATE).repartition(1).mapInArrow(job.merge_drift, "report string")
            summary["drift"] = json.loads(merged.collect()[0][0])
        yield Applied(
            twins=marked.where(marked[TALLY].isNull() & marked[REASON].isNull()).drop(*MARKS),
            rejects=marked.where(marked[REASON].isNotNull()).drop(*added, TALLY, DRIFT_STATE),
            summary=summary,
        )
    finally:
        marked.unpersist()


def bootstrap(
    training: DataFrame,
    test: DataFrame,
    *,
    id: str,
    replicates: int,
    graph: str | Path | None = None,
    flags: Sequence[str] = (),
    fair: str = "fair",
    tasks: int | None = None,
) -> DataFrame:
    """Gives one adapted copy of the test rows per replicate, numbered from 0 in a column `replicate`.

    Each task runs `fair bootstrap` on a range of the replicates, so both tables must fit in one executor's memory.

    Args:
        training: The rows that each replicate is fitted on.
        test: The rows that each replicate adapts.
        id: The column that identifies people, in both tables.
        replicates: How many to make.
        graph: A graph file on the driver, unless `flags` has `--order`.
        flags: More flags of `fair bootstrap`, with at least `--protected` and `--baseline`.
        fair: The command, as the executors find it.
        tasks: How many tasks share the replicates. By default each has its own, so that a cluster can grow to fit.
    """
    for name, count in (("replicates", replicates), ("tasks", tasks)):
        if count is not None and count < 1:
            raise ValueError(f"{name} must be at least 1, not {count}.")
    for rows in (training, test):
        _require_id(rows, id)
    schema = _output_schema(test, [StructField("replicate", LongType())])
    tables = [_collect_by_id(rows, id) for rows in (training, test)]
    graph_text = Path(graph).read_bytes() if graph else None
    command = [fair, "bootstrap", "training.arrows", "--test=test.arrows", *flags, f"--id={id}"]
    command += ["--out-dir=out", "--format=arrows", "--threads=1", *(["--graph=graph"] if graph else [])]

    def run_replicates(batches: Batches) -> Batches:
        indices = [index for batch in batches for index in batch["id"].to_pylist()]
        training_rows, test_rows = tables
        with _task_folder() as folder:
            _write_rows(folder / "training.arrows", training_rows.schema, training_rows.to_batches())
            count = _write_rows(folder / "test.arrows", test_rows.schema, test_rows.to_batches())
            if graph_text is not None:
                (folder / "graph").write_bytes(graph_text)
            _run([*command, f"--first-replicate={indices[0]}", f"--replicates={len(indices)}"], folder)
            for index in indices:
                for batch in _read_twins(folder / f"out/replicate-{index:04}.arrows", test_rows.schema, count):
                    yield batch.append_column("replicate", pa.repeat(index, len(batch)))

    partitions = min(replicates, tasks or replicates)
    return training.sparkSession.range(0, replicates, 1, partitions).mapInArrow(run_replicates, schema)


@dataclass(frozen=True)
class _ApplyJob:
    """What a task needs. It travels with the task's code, as Spark Connect has no broadcast variables."""

    model: bytes
    id: str
    added: list[str]
    flags: list[str]
    fair: str
    keep_rejects: bool = False
    drift: bool = False

    def twins(self, batches: Batches) -> Batches:
        for folder, schema, tally in self._applied(batches):
            yield from _read_twins(folder / "twins.arrows", schema, tally["rows"]["written"])

    def marked_rows(self, batches: Batches) -> Batches:
        for folder, schema, tally in self._applied(batches):
            texts = [pa.field(name, pa.string()) for name in (*self.added, *MARKS)]
            wide = pa.schema([*(field.with_nullable(True) for field in schema), *texts])
            twins = _read_twins(folder / "twins.arrows", schema, tally["rows"]["written"])
            rejects = _read_rejects(folder) if tally["rows"]["rejected"] > 0 else []
            marks = {TALLY: [json.dumps(tally)], DRIFT_STATE: [self._count_drift(folder) if self.drift else None]}
            for batch in chain(twins, rejects, [pa.RecordBatch.from_pydict(marks)]):
                yield _widened(batch, wide)

    def merge_drift(self, batches: Batches) -> Batches:
        with _task_folder() as folder:
            (folder / "model.fair").write_bytes(self.model)
            files = []
            for state in (state for batch in batches for state in batch[DRIFT_STATE].to_pylist()):
                files.append(f"{len(files)}.json")
                (folder / files[-1]).write_text(state)
            # Thousands of partitions would overflow a command line.
            (folder / "merge.json").write_text(json.dumps({"merge": files}))
            yield pa.RecordBatch.from_pydict({"report": [self._run_drift(folder, "--config=merge.json")]})

    def _applied(self, batches: Batches) -> Iterator[tuple[Path, pa.Schema, Summary]]:
        """Yields once, while the task's files exist, or not at all for an empty partition."""
        filled = (batch for batch in batches if len(batch) > 0)
        first = next(filled, None)
        if first is None:
            return
        command = [self.fair, "apply", "model.fair", "rows.arrows", *self.flags, f"--id={self.id}", "--json"]
        # Spark already gives each core a task.
        command += ["--out=twins.arrows", "--threads=1", *(f"--outside-column={name}" for name in self.added)]
        command += ["--rejects=rejects.arrows"] if self.keep_rejects else []
        with _task_folder() as folder:
            (folder / "model.fair").write_bytes(self.model)
            _write_rows(folder / "rows.arrows", first.schema, chain([first], filled))
            tally = json.loads(_run(command, folder))
            lost = tally["rows"]["dropped"] + (0 if self.keep_rejects else tally["rows"]["rejected"])
            if lost > 0:
                raise ValueError(f"{lost} rows were dropped. Keep a table of rejects, or give --missing keep.")
            yield folder, first.schema, tally

    def _count_drift(self, folder: Path) -> str:
        self._run_drift(folder, "rows.arrows", "--save-state=state.json")
        return (folder / "state.json").read_text()

    def _run_drift(self, folder: Path, *arguments: str) -> str:
        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        for name in ("config", "learner", "missing", "unseen", "where", "decimal", "date-order"):
            parser.add_argument(f"--{name}", action="append", default=[])
        shared = vars(parser.parse_known_args(self.flags)[0])
        flags = [f"--{name.replace('_', '-')}={value}" for name, values in shared.items() for value in values]
        command = [self.fair, "drift", "model.fair", *flags, *arguments, f"--id={self.id}", "--json"]
        return _run(command, folder, has_verdict=True)


def _map_batches(rows: DataFrame, work: Callable[[Batches], Batches], schema: StructType | str) -> DataFrame:
    """`mapInArrow` looks each column up by name, and takes a dot or a backtick in it for syntax."""
    names = rows.columns

    def with_names(batches: Batches) -> Batches:
        for batch in batches:
            fields = [field.with_name(name) for field, name in zip(batch.schema, names, strict=True)]
            yield pa.RecordBatch.from_arrays(batch.columns, schema=pa.schema(fields))

    numbered = rows.toDF(*(f"column_{place}" for place in range(len(names))))
    return numbered.mapInArrow(lambda batches: work(with_names(batches)), schema)


def _add_tallies(tallies: list[Summary]) -> Summary:
    kinds = ("read", "written", "rejected", "dropped", "outside")
    outside: Counter[str] = Counter()
    for tally in tallies:
        outside.update({entry["variable"]: entry["rows"] for entry in tally["outside"]})
    selections = [tally["where"]["data"] for tally in tallies if "where" in tally]
    selected = {kind: sum(counts[kind] for counts in selections) for kind in ("kept", "leftOut")}
    return {
        **({"where": {"data": selected}} if selections else {}),
        "rows": {kind: sum(tally["rows"][kind] for tally in tallies) for kind in kinds},
        "outside": [{"variable": name, "rows": count} for name, count in sorted(outside.items())],
    }


def _collect_by_id(rows: DataFrame, id: str) -> pa.Table:
    """`toArrow` needs Spark 4. A resample picks rows by position, so the partitioning must not decide their order."""

    def pack(batches: Batches) -> Batches:
        for batch in batches:
            sink = pa.BufferOutputStream()
            with pa.ipc.new_stream(sink, batch.schema) as writer:
                writer.write_batch(batch)
            yield pa.RecordBatch.from_pydict({"packed": [sink.getvalue().to_pybytes()]})

    packs = _map_batches(rows, pack, "packed binary").collect()
    parts = [pa.ipc.open_stream(packed).read_all() for (packed,) in packs]
    if not parts:
        raise ValueError("A table of the bootstrap has no rows.")
    return pa.concat_tables(parts).sort_by(id)


def _require_id(rows: DataFrame, id: str) -> None:
    if id not in rows.columns:
        raise ValueError(f"There is no ID column {id!r}. The columns are {', '.join(rows.columns)}.")


def _output_schema(rows: DataFrame, added: list[StructField]) -> StructType:
    for field in added:
        if field.name in rows.columns:
            raise ValueError(f"The rows already have a column {field.name!r}. Rename it.")
    return StructType([*rows.schema, *added])


def _spark_folder() -> str:
    # Executors always have this module, but a client of Spark Connect may not.
    from pyspark import SparkFiles

    return SparkFiles.getRootDirectory()


@contextmanager
def _task_folder() -> Iterator[Path]:
    # Spark clears its own folder at the end, even of what a killed task left behind.
    with TemporaryDirectory(dir=_spark_folder()) as folder:
        yield Path(folder).resolve()


def _write_rows(file: Path, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> int:
    count = 0
    with pa.ipc.new_stream(str(file), schema) as writer:
        for batch in batches:
            writer.write_batch(batch)
            count += len(batch)
    return count


def _locate(program: str) -> str:
    """An archive is unpacked in the executor's folder or among Spark's files, and the command runs in neither."""
    found = shutil.which(program) or shutil.which(os.path.join(_spark_folder(), program))
    if found is None:
        remedy = "Install it, or ship it with --archives as a .tar.gz: Spark unpacks a plain .tar without permissions."
        raise FileNotFoundError(f"This executor cannot run {program!r}. {remedy}")
    return os.path.abspath(found)


def _run(command: list[str], folder: Path, *, has_verdict: bool = False) -> str:
    """Gives standard output. With `has_verdict`, status 1 beside a report is an answer and no failure."""
    program = _locate(command[0])
    # A shipped command finds the node that lies beside it.
    path = os.pathsep.join([os.path.dirname(program), *map(os.path.abspath, os.get_exec_path())])
    # Spark cancels a task by killing this process. That closes the guard's input, and the guard ends its own group.
    with subprocess.Popen(["sh", "-c", "read _; kill 0"], stdin=subprocess.PIPE, preexec_fn=os.setpgrp) as guard:
        done = subprocess.run(
            [program, *command[1:]],
            cwd=folder,
            env={**os.environ, "PATH": path},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            preexec_fn=lambda: os.setpgid(0, guard.pid),
        )
    messages = done.stderr.decode(errors="replace")
    if done.returncode != 0 and not (has_verdict and done.returncode == 1 and done.stdout):
        raise RuntimeError(f"fair {command[1]} ended with status {done.returncode}: {messages}")
    print(messages, end="", file=sys.stderr)
    return done.stdout.decode()


def _widened(batch: pa.RecordBatch, schema: pa.Schema) -> pa.RecordBatch:
    names = batch.schema.names
    columns = [batch[field.name] if field.name in names else pa.nulls(len(batch), field.type) for field in schema]
    return pa.RecordBatch.from_arrays(columns, schema=schema)


def _read_rejects(folder: Path) -> Batches:
    """Takes the rows from the task's input, so that their types are those that Spark expects."""
    listed = pa.ipc.open_stream(pa.memory_map(str(folder / "rejects.arrows"))).read_all()
    rows = pa.ipc.open_stream(pa.memory_map(str(folder / "rows.arrows"))).read_all()
    yield from rows.take(listed["fair_row"].cast("int64")).append_column(REASON, listed[REASON]).to_batches()


def _read_twins(file: Path, schema: pa.Schema, count: int) -> Batches:
    written = 0
    with pa.ipc.open_stream(pa.OSFile(str(file))) as reader:
        for before, after in zip(schema, reader.schema, strict=False):
            # Spark fixes a column's type before any task runs, and casting back would round the twins.
            if before.type != after.type:
                raise TypeError(f"Twins in {before.name!r} do not fit {before.type}. Cast the column to {after.type}.")
        for batch in reader:
            written += len(batch)
            yield batch
    if written != count:
        raise ValueError(f"{count - written} rows were dropped. Filter them out first, or give --missing keep.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Flags after -- go to fair.")
    jobs = parser.add_subparsers(dest="job", required=True)
    applying = jobs.add_parser("apply", help="give every row its twin")
    applying.add_argument("model", help="a model file on the driver")
    applying.add_argument("--outside-column", help="a column to add, for rows outside the training range")
    applying.add_argument("--rejects", help="a new folder for the bad rows, which otherwise fail the job")
    applying.add_argument("--summary", help="a JSON file on the driver, for the counts and the drift report")
    resampling = jobs.add_parser("bootstrap", help="adapt the test rows once per replicate")
    resampling.add_argument("--test", required=True, help="the Parquet to adapt")
    resampling.add_argument("--replicates", type=int, required=True, help="how many to make")
    resampling.add_argument("--graph", help="a graph file on the driver")
    resampling.add_argument("--tasks", type=int, help="how many tasks share the replicates (default: one each)")
    for job in (applying, resampling):
        job.add_argument("data", help="the Parquet to read")
        job.add_argument("--id", required=True, help="the column that identifies people")
        job.add_argument("--out", required=True, help="a new folder for the Parquet output")
        job.add_argument("--fair", default="fair", help="the command, as the executors find it")
    split = [*sys.argv, "--"].index("--")
    given = parser.parse_args(sys.argv[1:split])
    shared = {"id": given.id, "fair": given.fair, "flags": sys.argv[split + 1 :]}

    with SparkSession.builder.getOrCreate() as spark:
        data = spark.read.parquet(given.data)
        if given.job == "bootstrap":
            plan = {"replicates": given.replicates, "graph": given.graph, "tasks": given.tasks}
            bootstrap(data, spark.read.parquet(given.test), **plan, **shared).write.parquet(given.out)
        elif given.rejects or given.summary:
            wanted = {"keep_rejects": bool(given.rejects), "drift": bool(given.summary)}
            with apply_detailed(data, given.model, outside_column=given.outside_column, **wanted, **shared) as result:
                result.twins.write.parquet(given.out)
                if given.rejects:
                    result.rejects.write.parquet(given.rejects)
                if given.summary:
                    Path(given.summary).write_text(json.dumps(result.summary, indent=2))
        else:
            apply(data, given.model, outside_column=given.outside_column, **shared).write.parquet(given.out)


if __name__ == "__main__":
    main()
