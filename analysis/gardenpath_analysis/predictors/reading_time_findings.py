"""The findings on whether predictors correlate with reading times, and differ between NP/Z and NP/S."""

from gardenpath_analysis.database import Database, Record, run_query
from gardenpath_analysis.predictors.construction_section import NPZ_AGAINST_NPS
from gardenpath_analysis.report.findings import (
    FEATURED_PREDICTORS_JOIN,
    MAX_NAMES_PER_SENTENCE,
    Claims,
    Question,
)
from gardenpath_analysis.report.phrases import (
    describe_direction,
    format_estimate,
    format_figure,
    format_identifier,
    format_predictor,
    get_unit,
    join_verdicts,
)
from gardenpath_analysis.report.studies import format_study_name
from gardenpath_analysis.report.tables import format_number, join_words

SIGNIFICANCE_LEVEL = 0.05
# Correlations over fewer cell means cannot discriminate between two predictors, so they get no finding.
MIN_CELL_COUNT = 12
CORRELATIONS_CLAUSE = (
    f"reading_time_correlations JOIN {FEATURED_PREDICTORS_JOIN} "
    f"WHERE isfinite(pearson_r) AND isfinite(baseline_r) AND n_cells >= {MIN_CELL_COUNT}"
)
TESTS_CLAUSE = (
    f"construction_contrasts JOIN {FEATURED_PREDICTORS_JOIN} WHERE {NPZ_AGAINST_NPS} AND isfinite(p_value)"
)


def list_correlation_questions(db: Database) -> list[Question]:
    return [CORRELATION]


def list_construction_questions(db: Database) -> list[Question]:
    return [CONSTRUCTIONS]


def _describe_correlation(db: Database, study: str) -> Claims:
    """Compare the baseline's correlation with one predictor's: the signalling fraction's, if it has one."""
    order = "featured_predictors.predictor <> 'signalling_fraction', label, measure"
    sql = f"FROM {CORRELATIONS_CLAUSE} AND study = ? ORDER BY {order}"
    row = run_query(db, sql, study).row(0, named=True)
    is_above_baseline = row["pearson_r"] > abs(row["baseline_r"])
    is_significant = row["partial_p_value"] is not None and row["partial_p_value"] < SIGNIFICANCE_LEVEL
    verb = "do not clearly follow" if is_above_baseline and not is_significant else "follow"
    comparison = "more" if is_above_baseline else "no more"
    baseline = format_identifier(row["baseline"])
    claim = (
        f"In {format_study_name(db, study)}, reading times {verb} {format_identifier(row['predictor'])} "
        f"{comparison} closely than {baseline}."
    )
    figures = (
        f"Over the {row['n_cells']} means, r is {format_number(row['baseline_r'], 2)} for {baseline} "
        f"and {format_number(row['pearson_r'], 2)} for {format_predictor(row)}."
    )
    if row["partial_r"] is not None:
        figures += f" With {baseline} held constant it is {format_number(row['partial_r'], 2)}."
    yield claim, figures


def _describe_construction_difference(db: Database, study: str) -> Claims:
    """Report the direction of NP/Z minus NP/S under each featured predictor.

    The wording is "harder" and "easier" only if the study identifies its garden-path level, and every
    predictor is higher at that level in at least one construction. Otherwise it is "higher" and "lower".
    """
    levels = run_query(db, "FROM garden_path_levels WHERE study = ?", study).row(0, named=True)
    sign = levels["garden_path_sign"]
    sql = (
        f"SELECT *, effect - other_effect AS difference FROM {TESTS_CLAUSE} AND study = ? ORDER BY label DESC"
    )
    tests = run_query(db, sql, study).head(MAX_NAMES_PER_SENTENCE).to_dicts()
    is_cost = sign is not None and all(
        max(sign * test["effect"], sign * test["other_effect"]) > 0 for test in tests
    )
    if is_cost:
        tests = [test if sign > 0 else _negate_difference(test) for test in tests]
        subject = "NP/Z garden paths come out"
        verdicts = _format_verdicts(tests, "harder", "easier", "{verdict} than NP/S ones under {names}")
    else:
        subject = "the difference “{factor}: {first_level} - {second_level}” comes out".format_map(levels)
        verdicts = _format_verdicts(tests, "higher", "lower", "{verdict} in NP/Z than in NP/S under {names}")

    claim = f"In {format_study_name(db, study)}, {subject} {verdicts}."
    differences = [
        f"{format_estimate(test, 'difference', get_unit(test))} for {format_predictor(test)}"
        for test in tests
    ]
    figures = f"The difference is {join_words(differences)}."
    if not is_cost:
        first = tests[0]
        figures += (
            f" For {format_identifier(first['predictor'])} it is {format_figure(first['effect'])} in NP/Z "
            f"and {format_figure(first['other_effect'])} in NP/S."
        )
    if sensitive_predictors := _find_sensitive_predictors(db, tests):
        claim += f" For {join_words(list(sensitive_predictors))}, that depends on the settings."
    for name, p_values in sensitive_predictors.items():
        figures += (
            f" Over the {len(p_values)} ways in which {name} was computed or summed, "
            f"p runs from {_format_p_value(min(p_values))} to {_format_p_value(max(p_values))}."
        )
    yield claim, figures


def _negate_difference(test: Record) -> Record:
    return test | {"difference": -test["difference"], "ci_low": -test["ci_high"], "ci_high": -test["ci_low"]}


def _format_verdicts(tests: list[Record], positive: str, negative: str, template: str) -> str:
    """Group the predictors of `tests` by the sign of their interval, and fill `template` for each group."""
    nonsignificant = f"not clearly {positive} or {negative}"
    verdicts = (
        (describe_direction(test, positive, negative, nonsignificant), format_identifier(test["predictor"]))
        for test in tests
    )
    return join_verdicts(verdicts, template)


def _find_sensitive_predictors(db: Database, tests: list[Record]) -> dict[str, list[float]]:
    """Return the significant predictors of `tests` whose result differs between runs or region aggregates.

    Each name maps to the p-values of all those variants of its test.
    """
    sql = f"FROM construction_tests WHERE study = ? AND predictor = ? AND {NPZ_AGAINST_NPS}"
    p_values = {}
    for test in tests:
        if test["p_value"] < SIGNIFICANCE_LEVEL:
            variants = run_query(db, sql, test["study"], test["predictor"]).to_dicts()
            directions = {describe_direction(variant, "above", "below", "unclear") for variant in variants}
            if len(directions) > 1:
                p_values[format_identifier(test["predictor"])] = [variant["p_value"] for variant in variants]
    return p_values


def _format_p_value(p_value: float) -> str:
    if p_value < 0.001:
        return "below .001"
    decimals = 3 if p_value < 0.1 else 2
    return f"{p_value:.{decimals}f}".removeprefix("0")


CORRELATION = Question("reading-times", CORRELATIONS_CLAUSE, _describe_correlation, "correlations-{study}")
CONSTRUCTIONS = Question("constructions", TESTS_CLAUSE, _describe_construction_difference, "npz_against_nps")
