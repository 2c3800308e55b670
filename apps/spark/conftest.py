import os
import subprocess
from pathlib import Path

import pytest
from pyspark.sql import SparkSession

ROOT = Path(__file__).resolve().parents[2]
SETTINGS = """
spark.master local[2,2]
spark.driver.host 127.0.0.1
spark.driver.bindAddress 127.0.0.1
spark.ui.enabled false
spark.connect.grpc.binding.address 127.0.0.1
spark.sql.shuffle.partitions 2
spark.sql.execution.arrow.maxRecordsPerBatch 100
"""


@pytest.fixture(scope="session", autouse=True)
def folder(tmp_path_factory):
    """The tests' working folder, with `fair` on the PATH and Spark set to two cores, one retry and loopback."""
    folder = tmp_path_factory.mktemp("spark")
    (folder / "spark-defaults.conf").write_text(SETTINGS)
    (folder / "fair").write_text(f'#!/bin/sh\nexec node "{ROOT}/apps/cli/dist/fair.js" "$@"\n')
    (folder / "fair").chmod(0o755)
    for name in ("apps", "docs", "examples"):
        (folder / name).symlink_to(ROOT / name)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("PATH", str(folder), prepend=os.pathsep)
        patch.setenv("SPARK_CONF_DIR", str(folder))
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        yield folder


@pytest.fixture(scope="session")
def spark(folder):
    with SparkSession.builder.getOrCreate() as session:
        yield session


@pytest.fixture(scope="session")
def shell():
    return lambda script: subprocess.run(["bash", "-euc", script], check=True)
