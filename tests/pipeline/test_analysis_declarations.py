"""The built-in analyses declare the tables that they query and fill. The study's data are synthetic."""

import re

from analysis_database import PARAMS
from gardenpath_analysis.analysis import expand_views, order_analyses, read_view_sources
from gardenpath_analysis.registry import list_analyses
from gardenpath_analysis.stats.mixed_model_store import MIXED_MODEL_TABLES
from report.synthetic_study import load_synthetic_study


def trace_analysis(db, analysis):
    """Run `analysis`. Return the names after FROM or JOIN in its queries, and those after INSERT INTO."""
    db.execute("CALL truncate_duckdb_logs()")
    analysis.run(db, PARAMS)
    queries = db.execute("SELECT string_agg(message, ';') FROM duckdb_logs").fetchone()[0]
    return [
        set(re.findall(rf'\b(?:{keywords})\s+"?(\w+)', queries, re.IGNORECASE))
        for keywords in ("FROM|JOIN", "INSERT INTO")
    ]


def test_declarations_cover_the_executed_queries(analysis_db):
    db = analysis_db.db
    load_synthetic_study(analysis_db)
    analysis_db.create_wide_views()
    analyses, view_sources = order_analyses(db, list_analyses()), read_view_sources(db)
    # Each writer of the mixed models reads only its own rows, and the last fit_id.
    result_tables = {table for analysis in analyses for table in analysis.writes} - set(MIXED_MODEL_TABLES)
    db.execute("CALL enable_logging('QueryLog')")
    traces = {analysis.name: trace_analysis(db, analysis) for analysis in analyses}

    for analysis in analyses:
        queried, filled = traces[analysis.name]
        if analysis.reads is not None:
            declared = expand_views([*analysis.reads, *analysis.writes], view_sources)
            assert expand_views(queried, view_sources) & result_tables <= declared, analysis.name
        assert filled <= set(analysis.writes), analysis.name
    queried, filled = traces["design_models"]
    assert "answer_scores" in expand_views(queried, view_sources) and "design_tests" in filled


def test_design_models_follow_answer_scores_in_any_listed_order(db):
    """The exclusions `min_accuracy` and `wrong_answers` read `answer_scores` only through views."""
    names = [analysis.name for analysis in order_analyses(db, list_analyses()[::-1])]
    assert names.index("answer_scores") < names.index("design_models") < names.index("write_up")
