"""Analyses run in the order that their declarations imply."""

import duckdb
import pytest

from gardenpath import GardenpathError
from gardenpath_analysis.analysis import Analysis, order_analyses


def declare_analysis(name, reads, *writes):
    return Analysis(name=name, reads=reads, writes=writes, run=lambda db, params: None)


def get_order(*analyses):
    with duckdb.connect() as db:
        db.execute("""
            CREATE TABLE a (x INT);
            CREATE VIEW inner_view AS WITH copy AS (FROM A) FROM copy JOIN copy AS other USING (x);
            CREATE VIEW outer_view AS SELECT (SELECT max(x) FROM inner_view);
        """)
        return [analysis.name for analysis in order_analyses(db, analyses)]


def test_reader_of_a_view_runs_after_the_writer_of_its_table():
    analyses = [
        declare_analysis("reader", ["outer_view"]),
        declare_analysis("independent", []),
        declare_analysis("writer", [], "a"),
    ]
    assert get_order(*analyses) == ["independent", "writer", "reader"]


def test_analysis_without_reads_runs_after_all_that_are_listed_before_it():
    analyses = [
        declare_analysis("reader", ["new"]),
        declare_analysis("undeclared", None),
        declare_analysis("writer", [], "new"),
    ]
    assert get_order(*analyses) == ["writer", "reader", "undeclared"]


def test_declared_reads_take_precedence_over_the_listed_order():
    analyses = [
        declare_analysis("reader", ["new"]),
        declare_analysis("independent", []),
        declare_analysis("undeclared_writer", None, "new"),
        declare_analysis("last", None),
    ]
    assert get_order(*analyses) == ["independent", "undeclared_writer", "reader", "last"]


def test_cycle_is_reported():
    with pytest.raises(GardenpathError, match="form a cycle: first, second"):
        get_order(declare_analysis("first", ["outer_view"], "b"), declare_analysis("second", ["b"], "a"))
