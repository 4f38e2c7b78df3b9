"""Reports whether the probes decode semantic roles better than a word-type baseline does."""

import polars as pl

from gardenpath_analysis.database import Database, iterate_groups, run_query
from gardenpath_analysis.report.findings import Claims, Question
from gardenpath_analysis.report.phrases import format_count, format_figure, format_range
from gardenpath_analysis.report.studies import STARTER_STUDY, format_study_name

SELECTED_LAYER_PROBES = "probe_selectivity WHERE is_chosen_layer"


def list_questions(db: Database) -> list[Question]:
    return [PROBES]


def _iterate_probe_claims(db: Database, corpus: str) -> Claims:
    """Yield the claim about the probes that were trained on the study `corpus`."""
    probes = run_query(db, f"FROM {SELECTED_LAYER_PROBES} AND study = ? ORDER BY role", corpus)
    selectivity = " and ".join(
        f"{format_range(100 * role_probes['selectivity'])} points for {key['role'].title()}"
        for key, role_probes in iterate_groups(probes, "role")
    )
    standard_deviations = probes["selectivity_sd"].drop_nulls()
    if not standard_deviations.is_empty():
        selectivity += f" (SD over splits at most {format_figure(100 * max(standard_deviations))})"
    above_baseline_count = probes.filter(pl.col("accuracy") > pl.col("word_type_accuracy")).height
    if corpus == STARTER_STUDY:
        corpus_name = "the starter's model-labelled corpus, as a demonstration"
    else:
        corpus_name = format_study_name(db, corpus)
    yield (
        f"{format_count(above_baseline_count, probes.height).capitalize()} probes read a word's role from "
        "the model better than it can be guessed from the word alone.",
        f"Trained on {corpus_name}, their selectivity is {selectivity}.",
    )


PROBES = Question("probes", SELECTED_LAYER_PROBES, _iterate_probe_claims, "probe_selectivity")
