"""Paths in an analysis repo, relative to its root, and in the installed package."""

from pathlib import Path

from gardenpath.errors import GardenpathError

DATA = Path("data")
DATA_POINTER = Path("data.dvc")
PARAMS = Path("params.yaml")
PIPELINE = Path("dvc.yaml")
PIPELINE_LOCK = Path("dvc.lock")
LOCAL_STATE = Path(".dvc/tmp/gardenpath")
SQL = Path("sql")
ANALYSIS = Path("analysis")
# Its SQL files are queries that the Python code runs. Any other SQL file defines a relation.
QUERY_DIRECTORY_NAME = "queries"
USER_MEASURES = Path("measures")
RESULTS = Path("results")
INPUTS = RESULTS / "inputs"
USER_MEASURE_INPUTS = INPUTS / "own_measures.json"
MEASURES = RESULTS / "measures"
USER_MEASURE_RESULTS = MEASURES / "own"
INACTIVE_RESULTS = RESULTS / "inactive"
SCRATCH = RESULTS / "scratch"
FITS = RESULTS / "fits"
DATABASE = RESULTS / "gardenpath.duckdb"
REPORT = RESULTS / "report.html"
EXPORTS = RESULTS / "exports"
METRICS = RESULTS / "metrics.json"
BUILD_RECORD = RESULTS / "build.json"

PACKAGE = Path(__file__).resolve().parent
# A wheel has the template inside the package. In a checkout, its files are at the top level.
_IS_WHEEL = (PACKAGE / "template").exists()
TEMPLATE = PACKAGE / "template" if _IS_WHEEL else PACKAGE.parents[1]
BUILT_IN = {
    SQL: TEMPLATE / SQL,
    ANALYSIS: (PACKAGE.parent if _IS_WHEEL else TEMPLATE / ANALYSIS) / "gardenpath_analysis",
}


def is_repo(directory: Path) -> bool:
    return (directory / PIPELINE).exists() and (directory / PARAMS).exists()


def find_enclosing_repo(start: str | Path | None = None) -> Path | None:
    start_directory = Path(start or ".").resolve()
    return next(filter(is_repo, (start_directory, *start_directory.parents)), None)


def find_repo(start: str | Path | None = None) -> Path:
    if (repo := find_enclosing_repo(start)) is None:
        start_directory = Path(start or ".").resolve()
        raise GardenpathError(
            f"{start_directory} is not in an analysis repo; make one with `gardenpath init DIR`"
        )
    return repo
