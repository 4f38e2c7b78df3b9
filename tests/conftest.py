import os
import shutil
import sysconfig
from pathlib import Path

import duckdb
import pytest
from hypothesis import settings

from analysis_database import AnalysisDatabase
from gardenpath.stages.schema import load_schema
from r_values import evaluate_in_r  # noqa: F401

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Stages call `gardenpath`, which must be this environment's.
os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
os.environ["DVC_NO_ANALYTICS"] = "1"


@pytest.fixture(scope="session")
def public_sources():
    """A local copy of the public studies' raw files. Tests never download them."""
    if not os.environ.get("GARDENPATH_SOURCES"):
        pytest.skip("set GARDENPATH_SOURCES to a local copy of the public sources")
    return Path(os.environ["GARDENPATH_SOURCES"])


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """A file with every relation and no rows, to be copied."""
    path = tmp_path_factory.mktemp("schema") / "empty.duckdb"
    with duckdb.connect(path) as db:
        load_schema().create_pending_relations(db)
    return path


@pytest.fixture
def db(empty_database, tmp_path):
    with duckdb.connect(shutil.copy(empty_database, tmp_path), config={"threads": 1}) as connection:
        yield connection


@pytest.fixture
def analysis_db(db):
    return AnalysisDatabase(db)
