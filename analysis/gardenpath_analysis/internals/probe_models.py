"""Fits mixed models of the probes' selectivity by layer, and of the role probabilities of entities."""

from collections.abc import Iterator

import polars as pl

from gardenpath.formula import quote_variable
from gardenpath_analysis.analysis import Analysis
from gardenpath_analysis.comprehension.factors import FACTOR_TABLES, CodedRows, read_factors
from gardenpath_analysis.database import AnalysisParams, Database, run_query
from gardenpath_analysis.internals.findings import list_questions
from gardenpath_analysis.internals.section import build_section
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.stats.mixed_model_store import MIXED_MODEL_TABLES, fit_and_store_models
from gardenpath_analysis.stats.parallel_fitting import FitRequest
from gardenpath_analysis.stats.random_effects import add_random_effects

# Each role's value of the column `goal` in queries/selectivity_by_seed.sql.
ROLE_CODES = {"agent": -0.5, "goal": 0.5}
# The sum codes of a two-level factor's first and second level.
LEVEL_CODES = (0.5, -0.5)


def fit_probe_models(db: Database, params: AnalysisParams) -> None:
    fit_and_store_models(db, [*_iterate_selectivity_requests(db), *_iterate_entity_role_requests(db)], params)


def _iterate_selectivity_requests(db: Database) -> Iterator[FitRequest]:
    selectivities = run_query(db, load_query("internals/selectivity_by_seed"))
    return map(_create_selectivity_request, selectivities.partition_by("study", "run", "word_set"))


def _create_selectivity_request(rows: pl.DataFrame) -> FitRequest:
    fixed_formula = "selectivity ~ goal * depth + goal * depth_squared"
    # A seed determines a separate sample and split for each role, which all layers share.
    formula = add_random_effects(rows, fixed_formula, ["seed", "layer"], slopes=["goal"], is_correlated=False)
    contrasts = {
        f"{role} at middle depth": {"(Intercept)": 1, "goal": code} for role, code in ROLE_CODES.items()
    }
    name_parts = rows["run", "word_set"].row(0, named=True)
    name = ", ".join(name_parts.values())
    return FitRequest(
        rows["study"][0], "probe_selectivity", name, rows, formula, contrasts=contrasts, about=name_parts
    )


def _iterate_entity_role_requests(db: Database) -> Iterator[FitRequest]:
    """Yield a fit for each run, construction, entity and role in which a two-level factor varies."""
    probabilities = run_query(db, load_query("internals/entity_role_probabilities"))
    for study_rows in probabilities.partition_by("study"):
        factors = read_factors(db, study_rows["study"][0])
        for rows in study_rows.partition_by("run", "construction", "entity", "role"):
            coded_rows = factors.add_sum_codes(rows)
            if coded_rows.binary_factors:
                yield _create_entity_role_request(coded_rows)


def _create_entity_role_request(coded_rows: CodedRows) -> FitRequest:
    rows, binary_factors, multilevel_codes = coded_rows
    terms = [" * ".join(map(quote_variable, binary_factors)), *map(quote_variable, multilevel_codes)]
    fixed_formula = f"role_probability ~ {' + '.join(terms)}"
    formula = add_random_effects(rows, fixed_formula, ["item"], is_correlated=False, codes=multilevel_codes)
    name_parts = rows["run", "construction", "entity", "role"].row(0, named=True)
    return FitRequest(
        rows["study"][0],
        "entity_roles",
        "{run}, {construction}, {entity} entity, {role}".format_map(name_parts),
        rows,
        formula,
        contrasts=_build_simple_effects(binary_factors),
        about=name_parts,
        codes=multilevel_codes,
    )


def _build_simple_effects(binary_factors: dict[str, list[str]]) -> dict[str, dict[str, float]]:
    """Return the contrast weights of each factor's effect at each level of each other factor."""
    contrasts = {}
    for factor in binary_factors:
        for moderator, levels in binary_factors.items():
            if moderator == factor:
                continue
            interaction = ":".join(name for name in binary_factors if name in (factor, moderator))
            for level, code in zip(levels, LEVEL_CODES, strict=True):
                contrasts[f"{factor} in {level}"] = {factor: 1, interaction: code}
    return contrasts


ANALYSIS = Analysis(
    name="probe_models",
    reads=["probe_fits", "probe_selectivity", "entity_role_probabilities", "studies", *FACTOR_TABLES],
    writes=MIXED_MODEL_TABLES,
    run=fit_probe_models,
    findings=list_questions,
    section=build_section,
)
