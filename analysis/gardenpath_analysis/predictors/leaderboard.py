"""Scores every predictor, every norm and two baselines on each study's item effects."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from gardenpath.store.relations import insert_rows
from gardenpath_analysis.analysis import Analysis
from gardenpath_analysis.database import (
    AnalysisParams,
    Database,
    Record,
    iterate_groups,
    run_query,
    store_rows,
)
from gardenpath_analysis.predictors import leaderboard_section
from gardenpath_analysis.predictors.comparisons import COMPARISON_RELATIONS, store_comparisons
from gardenpath_analysis.predictors.item_scores import ItemEffects, encode_one_hot
from gardenpath_analysis.predictors.leaderboard_findings import list_leaderboard_questions
from gardenpath_analysis.queries import load_query

MIN_ITEM_COUNT = 5
PAIR_COLUMNS = ["study", "item", "cell"]
# Each baseline predicts the human effects from the levels of one column.
BASELINE_COLUMNS = {"construction_only": "cell", "added_words": "added_words"}

EFFECTS_QUERY = "SELECT study, predictor_id, item, cell, effect FROM predictor_effects ORDER BY ALL"
NORMS_QUERY = "SELECT study, variable, item, cell, value FROM pair_variables ORDER BY ALL"
PREDICTORS_QUERY = "FROM predictors JOIN predictor_preferences USING (predictor_id)"


@dataclass(frozen=True, eq=False)
class PredictorRun:
    """One run of a predictor that covers every sentence pair with a human effect."""

    metadata: Record  # its row of PREDICTORS_QUERY
    pairs: pl.DataFrame  # the rows of the human effects, in their order, with its `effect`

    @property
    def effects(self) -> np.ndarray:
        return self.pairs["effect"].to_numpy()

    @property
    def is_surprisal(self) -> bool:
        return self.metadata["predictor"] == "surprisal"


def store_leaderboard(db: Database, params: AnalysisParams) -> None:
    effects, norms = run_query(db, EFFECTS_QUERY), run_query(db, NORMS_QUERY)
    metadata = {row["predictor_id"]: row for row in run_query(db, PREDICTORS_QUERY).to_dicts()}
    human_effects = run_query(db, load_query("predictors/human_item_effects"))
    for key, pairs in iterate_groups(human_effects, "study", "measure"):
        if pairs["item"].n_unique() < MIN_ITEM_COUNT:
            continue
        predictor_pairs = pairs.join(effects, on=PAIR_COLUMNS, maintain_order="left")
        # Scores on different items are not comparable, so a run must cover every pair.
        runs = [
            PredictorRun(metadata[run_key["predictor_id"]], run_pairs)
            for run_key, run_pairs in iterate_groups(predictor_pairs, "predictor_id")
            if run_pairs.height == pairs.height
        ]
        target = _create_target(pairs, params)
        _store_predictor_scores(db, key | _count_pairs(pairs), target, runs)
        _store_baseline_scores(db, key | _count_pairs(pairs), target, pairs)
        _store_norm_scores(db, key, pairs.join(norms, on=PAIR_COLUMNS, maintain_order="left"), runs, params)


def _store_predictor_scores(
    db: Database, key: Record, target: ItemEffects, runs: Sequence[PredictorRun]
) -> None:
    """Store the overall scores, the scores within each cell, and the pairwise comparisons of `runs`."""
    overall_scores, cell_scores, held_out_fits = [], [], {}
    for run in runs:
        predictor_id = run.metadata["predictor_id"]
        reference = _select_reference_surprisal(run, runs)
        run_key = key | {
            "predictor_id": predictor_id,
            "surprisal_label": reference.metadata["label"] if reference else None,
        }
        # A model's predictor measures difficulty. Others, such as word frequency, may have either sign.
        positive_slope = run.metadata["kind"] == "model"
        surprisal = reference.effects if reference else None
        overall_scores.append(
            run_key | target.score_predictor(run.effects, surprisal, positive_slope=positive_slope)
        )
        cell_scores += [run_key | scores for scores in _score_cells(target, run)]
        squared_errors = target.compute_squared_errors(run.effects, positive_slope=positive_slope)
        held_out_fits[predictor_id] = run.pairs.select(
            "item", fit=-squared_errors / (target.human_effects.var() or 1)
        )
    store_rows(db, "item_effect_scores", overall_scores)
    store_rows(db, "within_construction_scores", cell_scores)
    store_comparisons(db, key | {"target": "item effects"}, held_out_fits)


def _score_cells(target: ItemEffects, run: PredictorRun) -> list[Record]:
    correlations = target.score_by_construction(run.effects)
    means = run.pairs.group_by("cell", maintain_order=True).agg(
        pl.mean("effect"), observed_ms=pl.mean("effect_ms"), n_items=pl.len()
    )
    return [row | correlations[row["cell"]] for row in means.to_dicts()]


def _store_baseline_scores(db: Database, key: Record, target: ItemEffects, pairs: pl.DataFrame) -> None:
    for name, column in BASELINE_COLUMNS.items():
        if pairs[column].n_unique() > 1:
            scores = target.score_predictor(encode_one_hot(pairs[column].to_numpy()))
            row = key | {"predictor": name, "label": name} | scores
            insert_rows(db, "item_effect_scores", pl.DataFrame([row]))


def _store_norm_scores(
    db: Database, key: Record, norms: pl.DataFrame, runs: Sequence[PredictorRun], params: AnalysisParams
) -> None:
    """Score each variable in `norms` on the pairs that it covers, since norms often lack a few items."""
    surprisal_runs = [run for run in runs if run.is_surprisal]
    reference = min(surprisal_runs, key=lambda run: run.metadata["preference"], default=None)
    for norm_key, pairs in iterate_groups(norms, "variable"):
        if pairs["item"].n_unique() < MIN_ITEM_COUNT:
            continue
        name = norm_key["variable"]
        row = key | _count_pairs(pairs) | {"predictor": name, "label": name, "is_norm": True}
        surprisal = None
        if reference:
            row["surprisal_label"] = reference.metadata["label"]
            reference_pairs = pairs.join(reference.pairs, on=PAIR_COLUMNS, maintain_order="left")
            surprisal = reference_pairs["effect"].to_numpy()
        scores = _create_target(pairs, params).score_predictor(pairs["value"].to_numpy(), surprisal)
        insert_rows(db, "item_effect_scores", pl.DataFrame([row | scores]))


def _create_target(pairs: pl.DataFrame, params: AnalysisParams) -> ItemEffects:
    human_effects, items, cells = (pairs[name].to_numpy() for name in ("effect_ms", "item", "cell"))
    return ItemEffects(human_effects, items, cells, params.bootstrap_samples, params.seed)


def _count_pairs(pairs: pl.DataFrame) -> Record:
    return {"n_items": pairs["item"].n_unique(), "n_effects": pairs.height}


def _select_reference_surprisal(run: PredictorRun, runs: Sequence[PredictorRun]) -> PredictorRun | None:
    """Return the surprisal in `runs` that `run` is scored against, or None if there is no other.

    It is from the same checkpoint if possible: against a weaker model's surprisal, a predictor would show a
    gain only because its model is better. Otherwise, and if `run` is a surprisal, it is the preferred one.
    """
    candidates = [candidate for candidate in runs if candidate.is_surprisal]
    same_checkpoint = [
        candidate
        for candidate in candidates
        if all(candidate.metadata[name] == run.metadata[name] for name in ("model", "revision"))
    ]
    if same_checkpoint and not run.is_surprisal:
        candidates = same_checkpoint
    reference = min(candidates, key=lambda candidate: candidate.metadata["preference"], default=None)
    return None if reference is run else reference


ANALYSIS = Analysis(
    name="leaderboard",
    reads=["contrast_pairs", "human_effects", "pair_variables", "predictor_effects", *COMPARISON_RELATIONS],
    writes=["item_effect_scores", "predictor_comparisons", "within_construction_scores"],
    run=store_leaderboard,
    findings=list_leaderboard_questions,
    section=leaderboard_section.build_section,
)
