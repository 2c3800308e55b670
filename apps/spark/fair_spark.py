"""Runs the fair command on Spark: a saved model over every partition, or bootstrap replicates side by side."""

import argparse
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
from pyspark import SparkFiles, cloudpickle
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import LongType, StringType, StructField, StructType

# Tasks then carry this module's code, so the executors need not have the file.
cloudpickle.register_pickle_by_value(sys.modules[__name__])

Batches = Iterator[pa.RecordBatch]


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
    shipped = rows.sparkSession.sparkContext.broadcast(Path(model).read_bytes())
    added = [StructField(outside_column, StringType())] if outside_column else []
    command = [fair, "apply", "model.fair", "rows.arrows", *flags, f"--id={id}", "--out=twins.arrows"]
    command += [f"--outside-column={field.name}" for field in added]

    def adapt_partition(batches: Batches) -> Batches:
        first = next(batches, None)
        if first is None:
            return
        with _task_folder() as folder:
            (folder / "model.fair").write_bytes(shipped.value)
            count = _write_rows(folder / "rows.arrows", first.schema, chain([first], batches))
            _run(command, folder)
            yield from _read_twins(folder / "twins.arrows", first.schema, count)

    return rows.mapInArrow(adapt_partition, _output_schema(rows, added))


def bootstrap(
    training: DataFrame,
    test: DataFrame,
    *,
    id: str,
    replicates: int,
    graph: str | Path | None = None,
    flags: Sequence[str] = (),
    fair: str = "fair",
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
    """
    if replicates < 1:
        raise ValueError(f"replicates must be at least 1, not {replicates}.")
    for rows in (training, test):
        _require_id(rows, id)
    schema = _output_schema(test, [StructField("replicate", LongType())])
    spark = training.sparkSession
    # A resample picks rows by position, so their order must not depend on the partitioning.
    tables = spark.sparkContext.broadcast([rows.orderBy(rows[f"`{id}`"]).toArrow() for rows in (training, test)])
    graph_text = Path(graph).read_bytes() if graph else None
    command = [fair, "bootstrap", "training.arrows", "--test=test.arrows", *flags, f"--id={id}"]
    command += ["--out-dir=out", "--format=arrows", *(["--graph=graph"] if graph else [])]

    def run_replicates(batches: Batches) -> Batches:
        indices = [index for batch in batches for index in batch["id"].to_pylist()]
        training_rows, test_rows = tables.value
        with _task_folder() as folder:
            _write_rows(folder / "training.arrows", training_rows.schema, training_rows.to_batches())
            count = _write_rows(folder / "test.arrows", test_rows.schema, test_rows.to_batches())
            if graph_text is not None:
                (folder / "graph").write_bytes(graph_text)
            _run([*command, f"--first-replicate={indices[0]}", f"--replicates={len(indices)}"], folder)
            for index in indices:
                for batch in _read_twins(folder / f"out/replicate-{index:04}.arrows", test_rows.schema, count):
                    yield batch.append_column("replicate", pa.repeat(index, len(batch)))

    tasks = min(replicates, spark.sparkContext.defaultParallelism)
    return spark.range(replicates, numPartitions=tasks).mapInArrow(run_replicates, schema)


def _require_id(rows: DataFrame, id: str) -> None:
    if id not in rows.columns:
        raise ValueError(f"There is no ID column {id!r}. The columns are {', '.join(rows.columns)}.")


def _output_schema(rows: DataFrame, added: list[StructField]) -> StructType:
    for field in added:
        if field.name in rows.columns:
            raise ValueError(f"The rows already have a column {field.name!r}. Rename it.")
    return StructType([*rows.schema, *added])


@contextmanager
def _task_folder() -> Iterator[Path]:
    # Spark clears its own folder at the end, even of what a killed task left behind.
    with TemporaryDirectory(dir=SparkFiles.getRootDirectory()) as folder:
        yield Path(folder).resolve()


def _write_rows(file: Path, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> int:
    count = 0
    with pa.ipc.new_stream(str(file), schema) as writer:
        for batch in batches:
            writer.write_batch(batch)
            count += len(batch)
    return count


def _run(command: list[str], folder: Path) -> None:
    # Spark already gives each core a task.
    done = subprocess.run([*command, "--threads=1"], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    messages = done.stderr.decode(errors="replace")
    if done.returncode != 0:
        raise RuntimeError(f"fair {command[1]} ended with status {done.returncode}: {messages}")
    print(messages, end="", file=sys.stderr)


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
    resampling = jobs.add_parser("bootstrap", help="adapt the test rows once per replicate")
    resampling.add_argument("--test", required=True, help="the Parquet to adapt")
    resampling.add_argument("--replicates", type=int, required=True, help="how many to make")
    resampling.add_argument("--graph", help="a graph file on the driver")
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
        if given.job == "apply":
            twins = apply(data, given.model, outside_column=given.outside_column, **shared)
        else:
            test = spark.read.parquet(given.test)
            twins = bootstrap(data, test, replicates=given.replicates, graph=given.graph, **shared)
        twins.write.parquet(given.out)


if __name__ == "__main__":
    main()
