"""Scores variants of a measure on SAP's item effects, for commitment_variants and reanalysis_variants."""

from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl

from gardenpath import layout
from gardenpath.jobs.job import StoredJob
from gardenpath.measures.base import Measure, MeasureSettings, select_inputs
from gardenpath.models.compute import Compute
from gardenpath.models.hub import find_checkpoint
from gardenpath.store.keys import add_keys
from gardenpath.store.shards import Results
from gardenpath.studies.read import read_studies
from gardenpath.studies.relations import build_study_relations
from gardenpath_analysis.predictors.item_scores import ItemEffects, predict_held_out

CONSTRUCTIONS = ("MV/RR", "NP/S", "NP/Z")
PAIR_COLUMNS = ["item", "construction"]
# Separate from the directories that `make` writes.
SAMPLE_DIRECTORY = layout.RESULTS / "variants"


class SapBenchmark:
    """SAP's sentences and published item effects. An array of effects has the order of `pairs`."""

    def __init__(self) -> None:
        studies = [study for study in read_studies(layout.DATA) if study.name == "sap"]
        self.relations = build_study_relations(studies)
        human_effects = self.relations["published_effects"].drop_nulls("item").filter(source="people")
        self.pairs = human_effects.group_by(PAIR_COLUMNS).agg(pl.sum("effect_ms")).sort(PAIR_COLUMNS)
        self.target = ItemEffects(self.pairs["effect_ms"], self.pairs["item"], self.pairs["construction"])

    def sample_parses(
        self, measure: Measure, model: str, settings: MeasureSettings
    ) -> tuple[pl.DataFrame, Results]:
        """Return the input rows of `measure` with their pairs, and their parses. Stored parses are reused."""
        rows = select_inputs(measure, "reanalysis", self.relations, settings)["sentences"]
        rows = add_keys(rows, rows.drop("sentence_id").columns)
        checkpoint, inputs = find_checkpoint(model, "main", measure.heads), {"sentences": rows}
        job = StoredJob(model, checkpoint, inputs, Compute(device="auto"), SAMPLE_DIRECTORY, layout.SCRATCH)
        measure.run(job, settings)
        design = self.relations["sentences"].select("sentence_id", *PAIR_COLUMNS, "contrast_sign")
        parses = next(
            results
            for cache_key, results in job.results_by_cache_key.items()
            if cache_key.startswith("parses")
        )
        return rows.join(design, on="sentence_id", maintain_order="left"), parses

    def compute_effects(self, rows: pl.DataFrame, values: Iterable[float]) -> np.ndarray:
        """Return each pair's ambiguous minus unambiguous value. `values` has one for each of `rows`."""
        totals: Counter = Counter()
        for (*pair, sign), value in zip(
            rows.select(*PAIR_COLUMNS, "contrast_sign").rows(), values, strict=True
        ):
            totals[tuple(pair)] += sign * value
        return np.array([totals[pair] for pair in self.pairs.select(PAIR_COLUMNS).rows()], float)

    def compute_construction_means(self, effects: np.ndarray) -> list[float]:
        return [effects[self.target.constructions == construction].mean() for construction in CONSTRUCTIONS]

    def print_selection_score(self, variant_effects: Mapping[str, np.ndarray]) -> None:
        """Print the held-out r when each fold selects the variant with the highest r on its training data."""
        human_effects, items = self.target.human_effects, self.target.items
        predictions, selection_counts = np.empty(len(human_effects)), Counter[str]()
        for item in np.unique(items):
            test_mask = items == item
            training_r = {
                name: np.corrcoef(effects[~test_mask], human_effects[~test_mask])[0, 1]
                for name, effects in variant_effects.items()
            }
            best_name = max(training_r, key=training_r.__getitem__)
            best_predictions = predict_held_out(
                variant_effects[best_name], human_effects, items, positive_slope=True
            )
            predictions[test_mask] = best_predictions[test_mask]
            selection_counts[best_name] += 1
        held_out_r = self.target.compute_held_out_r((human_effects - predictions) ** 2)[0]
        pearson_r = np.corrcoef(predictions, human_effects)[0, 1]
        print(
            f"\nChosen inside each fold, of {len(variant_effects)}: a held-out r of {held_out_r:.2f}. "
            f"The predictions correlate with people's effects at {pearson_r:.2f}. {dict(selection_counts)}"
        )
