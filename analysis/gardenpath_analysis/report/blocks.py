"""The content of a section. A figure or table is one query, whose rows go to the page and the exports."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from inspect import cleandoc

import polars as pl

from gardenpath_analysis.database import Database, run_query
from gardenpath_analysis.report.charts import ChartSpecification, PlotFunction, build_specification
from gardenpath_analysis.report.titles import read_study_titles, substitute_titles


def replace_non_finite(rows: pl.DataFrame) -> pl.DataFrame:
    """Replace NaN and infinity, which JSON cannot represent, with null. Decimals are cast to floats."""
    rows = rows.cast({pl.selectors.decimal(): pl.Float64})
    floats = pl.selectors.float()
    return rows.with_columns(pl.when(floats.is_finite()).then(floats))


@dataclass
class Block:
    """A figure or a table in a section of the report. It is omitted if its query returns no rows.

    Args:
        name: The id of its HTML element, and the stem of its exported files. Unique within the report.
        title: The heading, as plain text.
        caption: The text under the heading, as plain text.
        sql: The query that returns its rows, without parameters. Readers can view and copy it. A column
            `study` is displayed as the study's title. If a figure's rows have `study` and `item`, a click on
            a mark opens that item in the sentence explorer.
        draw: A function from the rows, as a Polars frame with titles in `study`, to an Altair chart. With
            None, the block is a table.
        folded: Whether a table is collapsed until the reader expands it. Figures ignore it.
        study: The name of the study that the block describes. Its title is appended to `title`, except in
            the section of that study.
    """

    name: str
    title: str
    caption: str
    sql: str
    draw: PlotFunction | None = None
    folded: bool = False
    study: str | None = None
    # The next three fields are set when the section is loaded. Users' templates depend on their names.
    rows: pl.DataFrame = field(init=False)
    # `rows`, with each study's title in place of its name.
    shown: pl.DataFrame = field(init=False)
    chart: ChartSpecification | None = field(init=False, default=None)


@dataclass
class Section:
    """A section of the report, with an entry in its menu.

    It is omitted if it has blocks, none of them has rows, and `gaps` is empty.

    Args:
        id: The id of its HTML element, which `Finding.section` refers to. Unique within the report.
        title: The heading and the menu entry, as plain text.
        paragraphs: The introduction, as plain text.
        blocks: The figures and tables, in display order.
        gaps: A sentence for each result that this build lacks, with the way to obtain it.
    """

    id: str
    title: str
    paragraphs: Sequence[str]
    blocks: Sequence[Block]
    gaps: Sequence[str] = ()


def load_section(section: Section, db: Database) -> Section:
    """Run each block's query on `db`, build its chart, and drop the blocks that have no rows."""
    titles = read_study_titles(db)
    for block in section.blocks:
        block.sql = cleandoc(block.sql)
        block.rows = replace_non_finite(run_query(db, block.sql))
        block.shown = substitute_titles(block.rows, titles)
        if block.draw and not block.rows.is_empty():
            block.chart = build_specification(block.draw, block.shown)
    section.blocks = [block for block in section.blocks if not block.rows.is_empty()]
    return section
