"""Participants' responses as input to the design's models: one value for each trial and analysis region."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from gardenpath.studies.fetch import STUDY_NAMES
from gardenpath_analysis.database import Database, Record, iterate_groups, run_query
from gardenpath_analysis.queries import load_query


@dataclass(frozen=True)
class Observations:
    """The values of one measure in one analysis region.

    The analysis region is the `place` column of `design_tests`: span, position 0 and so on, a region that the
    plan names, or sentence.

    Args:
        kind: duration, binary, accuracy, rating or choice.
        rows: Has participant, item, _sentence, _condition, _cell and _value. Readings add _segment_count, and
            ratings _z_rating. The underscore avoids collisions, since no factor or variable starts with one.
        roi: The distance from the critical segment, if the analysis region is a single position.
        unit: What a segment is: a word or a region.
        grain: trial, or else item or condition if the values are means.
    """

    study: str
    measure: str
    kind: str
    analysis_region: str
    rows: pl.DataFrame
    roi: int | None = None
    unit: str = "word"
    grain: str = "trial"

    @property
    def is_binary(self) -> bool:
        return self.kind in ("binary", "accuracy", "choice")

    @property
    def cells(self) -> pl.DataFrame:
        """The distinct cells that have a row."""
        return self.rows.select(condition="_condition", cell="_cell").unique()

    @property
    def mean_segment_count(self) -> float:
        """The length of the analysis region, averaged over the sentences in which any of it was read."""
        if "_segment_count" not in self.rows.columns:
            return 1.0
        counts = self.rows.group_by("_sentence").agg(pl.max("_segment_count"))
        return counts.select(pl.mean("_segment_count")).item()

    @property
    def key_columns(self) -> Record:
        """The columns that identify these observations in `design_means` and `design_tests`."""
        return {
            "study": self.study,
            "measure": self.measure,
            "response_kind": self.kind,
            "place": self.analysis_region,
            "roi": self.roi,
        }


def read_observations(db: Database, study: str) -> Iterator[Observations]:
    """Yield a study's readings by measure and analysis region, then its ratings, then its accuracy."""
    sentences = run_query(db, load_query("design/sentence_cells", study=study))

    def read_groups(query_name: str, *keys: str) -> Iterator[tuple[Record, pl.DataFrame]]:
        for key, rows in iterate_groups(run_query(db, load_query(query_name, study=study)), *keys):
            yield key, rows.drop(keys).join(sentences, on="_sentence", maintain_order="left")

    reading_keys = ("study", "measure", "unit", "grain", "kind", "place", "roi")
    for key, rows in read_groups("design/reading_observations", *reading_keys):
        yield Observations(
            study, key["measure"], key["kind"], key["place"], rows, key["roi"], key["unit"], key["grain"]
        )
    for key, rows in read_groups("design/rating_observations", "measure"):
        kind = "choice" if rows["_value"].is_in([0.0, 1.0]).all() else "rating"
        yield Observations(study, key["measure"], kind, "sentence", rows)
    # The comprehension analyses model the public studies' answers, beside the language models'.
    if study not in STUDY_NAMES:
        for key, rows in read_groups("design/accuracy_observations", "measure"):
            yield Observations(study, key["measure"], "accuracy", "sentence", rows)
