"""Evaluates SyntaxGym's predictions on each model's surprisal, corrected and uncorrected."""

from collections import defaultdict

from gardenpath.studies.formulas import evaluate_prediction, list_references
from gardenpath_analysis.analysis import Analysis
from gardenpath_analysis.database import AnalysisParams, Database, store_rows
from gardenpath_analysis.queries import load_query

# One item's surprisal for each (region, condition). It is None if the region has an unscored word.
type RegionValues = dict[tuple[int, str], float | None]

FORMULAS_QUERY = "SELECT study, suite, list(formula) FROM predictions GROUP BY ALL"


def store_syntaxgym_passes(db: Database, params: AnalysisParams) -> None:
    suite_formulas = {
        (study, suite): formulas for study, suite, formulas in db.sql(FORMULAS_QUERY).fetchall()
    }
    regions = db.sql(load_query("predictors/syntaxgym_regions")).fetchall()
    item_values: dict[tuple[str, str, int, str], RegionValues] = defaultdict(dict)
    for study, suite, predictor_id, item, region, condition, value in regions:
        if (study, suite) in suite_formulas:
            item_values[study, suite, predictor_id, item][region, condition] = value
    results = [
        {"study": study, "suite": suite, "predictor_id": predictor_id, "item": item, "passed": has_passed}
        for (study, suite, predictor_id, item), values in item_values.items()
        if (has_passed := _evaluate_formulas(suite_formulas[study, suite], values)) is not None
    ]
    store_rows(db, "syntaxgym_passes", results)


def _evaluate_formulas(formulas: list[str], values: RegionValues) -> bool | None:
    """Return whether all `formulas` hold, or None if one references a region with an unscored word.

    An empty region is absent from `values`, and counts as 0.
    """
    # A reference with the region None stands for every region of its condition.
    references = {reference for formula in formulas for reference in list_references(formula)}
    operands = {(region, condition): 0.0 for region, condition in references if region is not None}
    for (region, condition), value in values.items():
        if value is not None:
            operands[region, condition] = value
        elif (region, condition) in references or (None, condition) in references:
            return None
    return all(evaluate_prediction(formula, operands) for formula in formulas)


ANALYSIS = Analysis(
    name="syntaxgym",
    reads=["predictions", "predictors", "sentence_factors", "sentences", "word_predictors", "words"],
    writes=["syntaxgym_passes"],
    run=store_syntaxgym_passes,
)
