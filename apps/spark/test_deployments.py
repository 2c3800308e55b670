"""Ways of running that differ from local mode. Each needs a driver of its own."""

import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pyarrow.csv
import pyarrow.parquet as pq
import pyspark
import pytest

HERE = Path(__file__).resolve().parent

START = """
import fair_spark
from pyspark.sql import SparkSession
"""

CLUSTER = """
import fcntl, os, threading, time

cluster = SparkSession.builder.master("local-cluster[2,1,1024]")
spark = cluster.config("spark.archives", "shipped.tar.gz#env").getOrCreate()
rows = spark.read.parquet("few.parquet").repartition(2)
fair_spark.apply(rows, "few.fair", id="id", fair="env/bin/fair").write.parquet("cluster-twins")

def is_running():
    with open("lock", "a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False

stuck = fair_spark.apply(rows.coalesce(1), "few.fair", id="id", fair=os.path.abspath("stuck"))
threading.Thread(target=stuck.collect, daemon=True).start()
while not is_running():
    time.sleep(0.1)
spark.sparkContext.cancelAllJobs()
while is_running():
    time.sleep(0.1)
assert not os.path.exists("finished"), "The command outlived its task."
spark.stop()
"""

CONNECT = """
spark = SparkSession.builder.remote("local[2]").getOrCreate()
assert "connect" in type(spark).__module__
rows = spark.read.parquet("few.parquet")
with fair_spark.apply_detailed(rows, "few.fair", id="id") as result:
    result.twins.write.parquet("connect-twins")
assert result.summary["drift"]["rows"]["read"] == 534
flags = ["--order=sex,wage", "--protected=sex", "--baseline=male"]
assert fair_spark.bootstrap(rows, rows, id="id", replicates=1, flags=flags).count() == 534
spark.stop()
"""


@pytest.fixture(scope="module")
def expected(shell):
    pq.write_table(pyarrow.csv.read_csv("examples/wages/wages.csv"), "few.parquet")
    shell("fair adapt few.parquet --order sex,wage --protected sex --baseline male --id id --save few.fair --json")
    shell("fair apply few.fair few.parquet --out few-twins.parquet")
    return pq.read_table("few-twins.parquet").to_pylist()


def drive(script, **environment):
    given = {**os.environ, "PYTHONPATH": str(HERE), "PYSPARK_PYTHON": sys.executable, **environment}
    subprocess.run([sys.executable, "-c", START + script], env=given, check=True, timeout=600)


def write_program(path, text):
    Path(path).write_text(text)
    Path(path).chmod(0o755)


def test_separate_executors_find_a_shipped_command_and_end_it_when_cancelled(expected, folder):
    Path("shipped/bin").mkdir(parents=True)
    # Nothing on the executors' PATH has this name, so it must be found beside the command.
    write_program("shipped/bin/shipped-node", f'#!/bin/sh\nexec "{shutil.which("node")}" "$@"\n')
    write_program("shipped/bin/fair", f'#!/bin/sh\nexec shipped-node "{HERE.parent}/cli/dist/fair.js" "$@"\n')
    with tarfile.open("shipped.tar.gz", "w:gz") as archive:
        archive.add("shipped/bin", "bin")
    # The lock is held for as long as any of its processes lives.
    write_program("stuck", f'#!/bin/sh\nflock "{folder}/lock" sh -c \'sleep 90; touch "{folder}/finished"\'\n')
    drive(CLUSTER, SPARK_HOME=str(Path(pyspark.__file__).parent), SPARK_SCALA_VERSION="2.13")
    assert pq.read_table("cluster-twins").sort_by("id").to_pylist() == expected


def test_spark_connect(expected):
    drive(CONNECT)
    assert pq.read_table("connect-twins").sort_by("id").to_pylist() == expected
