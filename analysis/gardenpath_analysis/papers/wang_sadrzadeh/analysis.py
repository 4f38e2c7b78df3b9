"""The statistical tests, the findings and the report section of "Sheaves and garden-path sentences"."""

from gardenpath_analysis.analysis import Analysis, ReportPart
from gardenpath_analysis.database import AnalysisParams, Database, run_query, store_rows
from gardenpath_analysis.predictors.constructions import adjust_holm
from gardenpath_analysis.predictors.reading_time_findings import CONSTRUCTIONS, CORRELATION
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.report.blocks import Block, Section
from gardenpath_analysis.report.findings import Finding

INTRODUCTION = (
    "Wang and Sadrzadeh report that the signalling fraction finds NP/Z garden paths harder than NP/S "
    "ones. Their paper leaves some choices open, so the test is repeated under each that was run."
)


def store_grid_tests(db: Database, params: AnalysisParams) -> None:
    """Store the tests of the paper's grid of models and parsers, with Holm's correction within each study."""
    for tests in run_query(db, load_query("papers/wang_sadrzadeh/grid_tests")).partition_by("study"):
        holm_p_values = adjust_holm(tests["two_sample_p_value"])
        store_rows(db, "wang_grid_tests", tests.with_columns(holm_p_value=holm_p_values))


def create_findings(db: Database) -> list[Finding]:
    return [
        # The reading times of sturt1999 are not public, so fang2021 is the fallback unless a user adds them.
        *CORRELATION.create_findings(db, "sturt1999", "fang2021"),
        *CONSTRUCTIONS.create_findings(db, "sturt1999"),
    ]


def build_section(db: Database, params: AnalysisParams) -> Section | None:
    if run_query(db, "FROM studies WHERE study = 'sturt1999'").is_empty():
        return None
    sensitivity_block = Block(
        "signalling_sensitivity",
        "How the NP/Z test moves with the signalling fraction's settings",
        "A row is one seed, way of filling masks and way of joining a region's words. P is uncorrected.",
        load_query("papers/wang_sadrzadeh/sensitivity"),
        folded=True,
    )
    return Section("wang_sadrzadeh", "Sheaves and garden-path sentences", [INTRODUCTION], [sensitivity_block])


ANALYSIS = Analysis(
    name="wang_sadrzadeh",
    reads=["signalling_sensitivity", "predictors"],
    writes=["wang_grid_tests"],
    run=store_grid_tests,
    findings=create_findings,
    section=build_section,
    part=ReportPart.PAPERS,
)
