"""Writes report.html and its exports."""

from concurrent.futures import ThreadPoolExecutor
from inspect import cleandoc
from pathlib import Path
from textwrap import indent

import vl_convert

from gardenpath_analysis.database import Database
from gardenpath_analysis.report.blocks import Block, Section, load_section
from gardenpath_analysis.report.colors import assign_scale_ranges
from gardenpath_analysis.report.exports import write_exports
from gardenpath_analysis.report.html import render_page
from gardenpath_analysis.report.studies import STARTER_STUDY, get_study_title, list_user_studies


def write_report(db: Database, sections: list[Section], output_directory: Path) -> None:
    # vl_convert releases the GIL, so a worker thread runs it in parallel with the queries.
    with ThreadPoolExecutor(1) as executor:
        vega_bundle = executor.submit(vl_convert.javascript_bundle)  # type: ignore[call-arg]
        sections = _load_sections(db, sections)
        write_exports(db, sections, output_directory / "exports", executor)
    page = render_page(db, sections, vega_bundle.result())
    (output_directory / "report.html").write_text(page, encoding="utf-8", newline="\n")


def _load_sections(db: Database, sections: list[Section]) -> list[Section]:
    """Load the blocks of `sections`. Omit a section whose blocks are all empty, unless it has `gaps`."""
    has_user_studies = bool(list_user_studies(db))
    ids_with_blocks = {section.id for section in sections if section.blocks}
    for section in sections:
        for block in section.blocks:
            if block.study and section.id != f"study-{block.study}":
                block.title += f": {get_study_title(db, block.study)}"
            if has_user_studies and "study" in db.sql(block.sql).columns:
                _exclude_starter_rows(db, block)
        load_section(section, db)
    assign_scale_ranges(block.chart for section in sections for block in section.blocks if block.chart)
    return [
        section for section in sections if section.blocks or section.gaps or section.id not in ids_with_blocks
    ]


def _exclude_starter_rows(db: Database, block: Block) -> None:
    """Wrap `block.sql` in a filter, if it returns rows of the starter study."""
    from_clause = f"FROM (\n{indent(cleandoc(block.sql).rstrip(';'), '    ')}\n)"
    if db.sql(
        f"{from_clause} WHERE study::VARCHAR IS NOT DISTINCT FROM '{STARTER_STUDY}' LIMIT 1"
    ).fetchall():
        block.sql = f"\n{from_clause}\nWHERE study::VARCHAR IS DISTINCT FROM '{STARTER_STUDY}'"
