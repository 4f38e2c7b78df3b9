"""Computes differences in accuracy between conditions and between responders, with bootstrap intervals."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import stats

from gardenpath.store.relations import insert_rows
from gardenpath_analysis.analysis import Analysis
from gardenpath_analysis.comprehension.factors import FACTOR_TABLES, Factors, read_factors
from gardenpath_analysis.database import AnalysisParams, Database, run_query
from gardenpath_analysis.stats.bootstrap import resample_cell_means

# The question type, factor or level of a comparison that pools over it.
ALL = "all"
HUMAN_RESPONDER = "people"


class Cell(NamedTuple):
    """One responder's responses to one question type, on the sentences that share every factor level."""

    responder: str
    question_type: str
    factor_levels: frozenset[tuple[str, str | None]]


class Comparison(NamedTuple):
    """The columns of `qa_accuracy_comparisons` that identify a difference."""

    responder: str
    factor: str
    level: str
    baseline: str
    question_type: str = ALL
    within_factor: str = ALL
    within_level: str = ALL


def store_accuracy_deltas(db: Database, params: AnalysisParams) -> None:
    all_responses = run_query(
        db, "FROM qa_responses ORDER BY study, question_kind, scoring, responder, question_id"
    )
    for responses in all_responses.partition_by("study", "question_kind", "scoring"):
        deltas = compute_accuracy_deltas(responses, read_factors(db, responses["study"][0]), params)
        if deltas.is_empty():
            continue
        responders = responses.select("study", "question_kind", "scoring", "responder", "source", "model")
        deltas = deltas.join(responders.unique(), on="responder", maintain_order="left")
        insert_rows(db, "qa_accuracy_comparisons", deltas)


def compute_accuracy_deltas(
    responses: pl.DataFrame, factors: Factors, params: AnalysisParams
) -> pl.DataFrame:
    """Return a row for each `Comparison`, with its difference, confidence interval and p-value.

    `responses` has the rows of `qa_responses` for one study, question kind and scoring rule.
    """
    row_cells = [
        Cell(responder, question_type, factors.get_sentence_levels(sentence_id))
        for responder, question_type, sentence_id in responses.select(
            "responder", "question_type", "sentence_id"
        ).iter_rows()
    ]
    cell_indices = {cell: index for index, cell in enumerate(dict.fromkeys(row_cells))}
    responders = sorted({cell.responder for cell in cell_indices})
    index_pairs = defaultdict(list)
    for cell, index in cell_indices.items():
        for comparison, baseline_cell in (
            *_iterate_level_comparisons(cell, factors),
            *_iterate_responder_comparisons(cell, responders),
        ):
            if baseline_cell in cell_indices:
                index_pairs[comparison].append((index, cell_indices[baseline_cell]))
    if not index_pairs:
        return pl.DataFrame()

    responses = responses.with_columns(cell_index=pl.Series([cell_indices[cell] for cell in row_cells]))
    bootstrap = _CellBootstrap(responses, params.bootstrap_samples, params.seed)
    deltas = [
        comparison._asdict() | bootstrap.compare_cells(*np.transpose(index_pairs[comparison]))
        for comparison in sorted(index_pairs)
    ]
    return _add_t_tests(pl.DataFrame(deltas))


def _iterate_level_comparisons(cell: Cell, factors: Factors) -> Iterator[tuple[Comparison, Cell]]:
    """Yield each comparison of one of `cell`'s levels with a later level, and the cell to subtract.

    The two cells differ in that factor only, so no other factor confounds the difference.
    """
    for factor, level in _list_defined_levels(cell):
        levels = factors.levels[factor]
        for baseline in levels[levels.index(level) + 1 :]:
            baseline_levels = (cell.factor_levels - {(factor, level)}) | {(factor, baseline)}
            baseline_cell = cell._replace(factor_levels=baseline_levels)
            for comparison in _stratify_comparison(Comparison(cell.responder, factor, level, baseline), cell):
                yield comparison, baseline_cell


def _iterate_responder_comparisons(cell: Cell, responders: list[str]) -> Iterator[tuple[Comparison, Cell]]:
    """Yield each comparison of a model's `cell` with another of `responders`, and the cell to subtract."""
    if cell.responder == HUMAN_RESPONDER:
        return
    for baseline in responders:
        overall = Comparison(cell.responder, "responder", cell.responder, baseline)
        baseline_cell = cell._replace(responder=baseline)
        if baseline == HUMAN_RESPONDER:
            for comparison in _stratify_comparison(overall, cell):
                yield comparison, baseline_cell
        elif baseline != cell.responder:
            # The number of model pairs is quadratic in the number of models, so they are not stratified.
            yield overall, baseline_cell


def _stratify_comparison(overall: Comparison, cell: Cell) -> list[Comparison]:
    """Return `overall`, and its restrictions to `cell`'s question type and levels of other factors."""
    strata = product({ALL, cell.question_type}, [(ALL, ALL), *_list_defined_levels(cell)])
    return [
        overall._replace(question_type=question_type, within_factor=factor, within_level=level)
        for question_type, (factor, level) in strata
        if factor != overall.factor
    ]


def _list_defined_levels(cell: Cell) -> list[tuple[str, str]]:
    return sorted((factor, level) for factor, level in cell.factor_levels if level is not None)


class _CellBootstrap:
    """Each cell's accuracy, and its bootstrap draws over items, over participants and over trials."""

    def __init__(self, responses: pl.DataFrame, sample_count: int, seed: int) -> None:
        cells = (
            responses.group_by("cell_index")
            .agg(pl.col("correct").mean(), "item", pl.col("participant").drop_nulls())
            .sort("cell_index")
        )
        self.accuracies = cells["correct"].to_numpy()
        self.cell_items = [set(items) for items in cells["item"].to_list()]
        self.cell_participants = [set(participants) for participants in cells["participant"].to_list()]
        self.sample_count = sample_count
        self.seed = seed

        human_responses = responses.drop_nulls("participant")
        trial_key = pl.concat_str("participant", "item", separator=" ")
        self.item_draws = self._resample_accuracies(responses, pl.col("item"))
        self.participant_draws = self._resample_accuracies(human_responses, pl.col("participant"))
        self.trial_draws = self._resample_accuracies(human_responses, trial_key)

    def compare_cells(self, indices: np.ndarray, baseline_indices: np.ndarray) -> dict[str, float]:
        """Return the mean accuracy of two paired sets of cells, and the standard error of the difference."""
        all_indices = [*indices, *baseline_indices]
        item_count = len(set().union(*(self.cell_items[index] for index in all_indices)))
        participant_count = len(set().union(*(self.cell_participants[index] for index in all_indices)))
        item_variance, participant_variance, trial_variance = (
            _compute_variance((draws[:, indices] - draws[:, baseline_indices]).mean(axis=1))
            for draws in (self.item_draws, self.participant_draws, self.trial_draws)
        )
        # The item and participant variances both include the trial-level variance, so it is subtracted once.
        variance = max(
            item_variance + participant_variance - trial_variance, item_variance, participant_variance
        )
        cluster_count = min(item_count, participant_count or item_count)
        df = cluster_count - 1
        return {
            "accuracy": self.accuracies[indices].mean(),
            "baseline_accuracy": self.accuracies[baseline_indices].mean(),
            "std_error": np.sqrt(variance * cluster_count / df) if df > 0 and variance else np.nan,
            "df": df,
            "n_items": item_count,
        }

    def _resample_accuracies(self, responses: pl.DataFrame, cluster_key: pl.Expr) -> np.ndarray:
        """Return a samples-by-cells array of accuracies, from resampling the clusters of `responses`.

        A cell with no row in `responses`, such as a model's when participants are resampled, is constant.
        """
        draws = np.tile(self.accuracies, (self.sample_count, 1))
        if not responses.is_empty():
            cell_indices, dense_indices = np.unique(responses["cell_index"].to_numpy(), return_inverse=True)
            scores = responses["correct"].cast(pl.Float64).to_numpy()
            clusters = responses.select(cluster_key).to_series()
            draws[:, cell_indices] = resample_cell_means(
                scores, dense_indices, clusters, self.sample_count, self.seed
            )
        return draws


def _compute_variance(draws: np.ndarray) -> float:
    """Return the variance of the finite `draws`. A draw is NaN if its resample left a cell empty."""
    draws = draws[np.isfinite(draws)]
    return round(float(draws.var()), 12) if draws.size else 0.0


def _add_t_tests(deltas: pl.DataFrame) -> pl.DataFrame:
    """Add each difference with its 95% confidence interval and p-value, and drop the column `df`."""
    delta = (deltas["accuracy"] - deltas["baseline_accuracy"]).to_numpy()
    std_error = deltas["std_error"].to_numpy()
    t_distribution = stats.t(deltas["df"].to_numpy())
    margin = t_distribution.ppf(0.975) * std_error
    return (
        deltas.drop("df")
        .with_columns(
            delta=delta,
            ci_low=(delta - margin).clip(min=-1),
            ci_high=(delta + margin).clip(max=1),
            p_value=2 * t_distribution.sf(np.abs(delta) / std_error),
        )
        .fill_nan(None)
    )


ANALYSIS = Analysis(
    name="accuracy_deltas",
    reads=["qa_responses", *FACTOR_TABLES],
    writes=["qa_accuracy_comparisons"],
    run=store_accuracy_deltas,
)
