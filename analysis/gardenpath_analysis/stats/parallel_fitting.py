"""Fits mixed models in parallel, and caches each fit so that a rebuild repeats only those that changed."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import joblib
import polars as pl
from threadpoolctl import threadpool_limits
from tqdm import tqdm

import gardenpath.formula
from gardenpath.formula import FormulaError, parse_formula
from gardenpath.store.keys import compute_digest
from gardenpath.studies.plan import Engine
from gardenpath_analysis.stats.coding import Codes, expand_formula
from gardenpath_analysis.stats.coefficients import Contrasts
from gardenpath_analysis.stats.mixed_model import Family, MixedModelFit, fit_model

FITTING_LIBRARIES = ("statsmodels", "scipy", "numpy", "polars")
# A logistic model takes about as long as a linear one with this many times its rows.
LOGISTIC_COST_FACTOR = 100
# Worker processes take seconds to start, so a lower total cost is fitted in this process.
MIN_PARALLEL_COST = 3_000_000
MAX_PROCESS_COUNT = 8


@dataclass(frozen=True)
class FitRequest:
    """The arguments of `fit_model`, and the `study`, `analysis` and `name` under which the fit is stored."""

    study: str
    analysis: str
    name: str
    rows: pl.DataFrame
    formula: str
    family: Family = "gaussian"
    tested_terms: Sequence[str] | None = None
    contrasts: Contrasts | None = None
    # The components of `name`, stored as JSON for queries.
    about: Mapping[str, object] | None = None
    codes: Codes | None = None
    engine: Engine = "auto"

    @property
    def cost(self) -> int:
        return self.rows.height * (LOGISTIC_COST_FACTOR if self.family == "binomial" else 1)

    @property
    def fit_options(self) -> dict[str, Any]:
        return {
            "tested_terms": self.tested_terms,
            "contrasts": self.contrasts,
            "codes": self.codes,
            "engine": self.engine,
        }

    def compute_cache_key(self) -> str:
        """Hash the fit's inputs.

        Columns outside the formula contribute only their names and types, since ids change when a study is
        added.
        """
        try:
            variables = expand_formula(parse_formula(self.formula), self.codes or {}).variables
        except FormulaError:
            variables = set()
        data_hash = hashlib.sha256()
        for column in self.rows:
            if column.name in variables:
                data_hash.update(column.hash().to_numpy().tobytes())
        data_key = [str(self.rows.schema), data_hash.hexdigest()]
        return compute_digest(
            [_compute_code_version(), *data_key, self.formula, self.family, self.fit_options]
        )


def fit_models(requests: Sequence[FitRequest], cache_directory: Path | None) -> list[MixedModelFit]:
    """Return a fit for each of `requests`, in order. If `cache_directory` is None, nothing is cached."""
    fit_cached = joblib.Memory(cache_directory, verbose=0).cache(_fit_request, ignore=["request"])
    keyed_requests = [(request.compute_cache_key(), request) for request in requests]
    pending = {
        key: request for key, request in keyed_requests if not fit_cached.check_call_in_cache(key, request)
    }
    is_parallel = sum(request.cost for request in pending.values()) >= MIN_PARALLEL_COST
    process_count = min(joblib.cpu_count(), MAX_PROCESS_COUNT, len(pending)) if is_parallel else 1
    keys_by_cost = sorted(pending, key=lambda key: -pending[key].cost)
    # Threads do not speed up small matrices, and the thread pools of numpy and scipy contend with each other.
    with threadpool_limits(1), joblib.parallel_config("loky", inner_max_num_threads=1):
        fits = joblib.Parallel(process_count, batch_size=1, return_as="generator")(
            joblib.delayed(fit_cached)(key, pending[key]) for key in keys_by_cost
        )
        description = f"mixed models ({requests[0].analysis})" if requests else ""
        progress = tqdm(fits, description, len(pending), unit="model", delay=2, mininterval=1)
        new_fits = dict(zip(keys_by_cost, progress, strict=True))
    return [new_fits.get(key) or fit_cached(key, request) for key, request in keyed_requests]


def _fit_request(cache_key: str, request: FitRequest) -> MixedModelFit:
    """Fit `request`. joblib hashes `cache_key` in its place."""
    return fit_model(request.rows, request.formula, request.family, **request.fit_options)


@cache
def _compute_code_version() -> list[str]:
    """Return a hash of the source code that fits models, and the versions of its libraries."""
    paths = [*sorted(Path(__file__).parent.glob("*.py")), Path(gardenpath.formula.__file__)]
    sources = [path.read_text(encoding="utf-8") for path in paths]
    return [compute_digest(sources), *map(version, FITTING_LIBRARIES)]
