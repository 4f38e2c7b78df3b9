from .api.extensions import (
    Block,
    Finding,
    ItemEffects,
    Section,
    iterate_groups,
    plot_intervals,
    plot_lines,
    plot_scatter,
    plot_strips,
    run_query,
)
from .api.importing import add
from .api.mixed_models import MixedModelResult, fit_mixed_model
from .api.power import power
from .api.querying import sql
from .api.scoring import answer, score
from .errors import GardenpathError
from .experiments.writing import export
from .models.word_predictions import predict_words
from .repo.creating import init
from .repo.data import fetch, merge
from .repo.running import run
from .store.query import connect

__version__: str
__all__ = [
    "Block",
    "Finding",
    "GardenpathError",
    "ItemEffects",
    "MixedModelResult",
    "Section",
    "add",
    "answer",
    "connect",
    "export",
    "fetch",
    "fit_mixed_model",
    "init",
    "iterate_groups",
    "merge",
    "plot_intervals",
    "plot_lines",
    "plot_scatter",
    "plot_strips",
    "power",
    "predict_words",
    "run",
    "run_query",
    "score",
    "sql",
]
