"""Writes the files for a publication: figures, tables, write-ups, and mixed models with their R scripts."""

import re
from collections.abc import Sequence
from concurrent.futures import Executor
from pathlib import Path

import vl_convert

from gardenpath.store.export import export_table
from gardenpath_analysis.database import Database, run_query
from gardenpath_analysis.report.blocks import Section
from gardenpath_analysis.report.charts import ChartSpecification
from gardenpath_analysis.report.r_scripts import render_r_script
from gardenpath_analysis.report.tables import render_latex
from gardenpath_analysis.stats.mixed_model_store import read_model_rows

MAX_MODEL_NAME_LENGTH = 80


def write_exports(db: Database, sections: Sequence[Section], directory: Path, executor: Executor) -> None:
    """Write the exports of the loaded `sections` to `directory`. The figures are rendered on `executor`."""
    figure_directory = directory / "figures"
    table_directory = directory / "tables"
    model_directory = directory / "mixed_models"
    for subdirectory in (figure_directory, table_directory, model_directory):
        subdirectory.mkdir(parents=True)
    blocks = [block for section in sections for block in section.blocks]
    futures = [
        executor.submit(_write_figure, block.chart, figure_directory, block.name)
        for block in blocks
        if block.chart
    ]
    for block in blocks:
        if block.chart:
            export_table(block.rows, figure_directory / f"{block.name}.csv")
        else:
            export_table(block.rows, table_directory / f"{block.name}.csv")
            _write_text(table_directory / f"{block.name}.tex", render_latex(block.shown))
    _export_mixed_models(db, model_directory)
    _export_write_ups(db, directory / "write_up")
    for future in futures:
        future.result()


def _export_mixed_models(db: Database, directory: Path) -> None:
    for fit in run_query(db, "FROM mixed_models WHERE failure IS NULL ORDER BY fit_id").iter_rows(named=True):
        model_name = re.sub(r"\W+", "_", f"{fit['study']} {fit['name']}", flags=re.ASCII)
        stem = f"{fit['fit_id']:03}-{model_name[:MAX_MODEL_NAME_LENGTH]}"
        rows = read_model_rows(db, fit["fit_id"])
        export_table(rows, directory / f"{stem}.csv")
        _write_text(directory / f"{stem}.R", render_r_script(db, fit, stem, rows.columns))


def _export_write_ups(db: Database, directory: Path) -> None:
    sql = "SELECT study, string_agg(text, e'\\n\\n' ORDER BY position) FROM write_up GROUP BY study"
    for study, text in db.sql(sql).fetchall():
        directory.mkdir(exist_ok=True)
        _write_text(directory / f"{study}.txt", f"{text}\n")


def _write_figure(chart: ChartSpecification, directory: Path, stem: str) -> None:
    svg = vl_convert.vegalite_to_svg(chart, allowed_base_urls=[])
    _write_text(directory / f"{stem}.svg", svg)
    (directory / f"{stem}.pdf").write_bytes(vl_convert.svg_to_pdf(svg))


def _write_text(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", newline="\n")
