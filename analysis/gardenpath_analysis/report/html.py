"""Renders the page's template. Jinja escapes all text, and the scripts receive data only as JSON."""

import base64
import gzip
import io
import json
from collections.abc import Sequence
from pathlib import Path

import jinja2

import gardenpath
from gardenpath import layout
from gardenpath.store.export import write_csv
from gardenpath_analysis.database import Database, Record, run_query
from gardenpath_analysis.report.blocks import Block, Section
from gardenpath_analysis.report.explorer.catalogue import build_catalogue
from gardenpath_analysis.report.explorer.sentences import read_sentence_details
from gardenpath_analysis.report.overview import build_heading, build_overview
from gardenpath_analysis.report.tables import format_columns_by_study, render_latex

MAX_TABLE_ROWS = 300
# The search path of templates, styles and scripts. A file in the repo overrides the built-in one.
PAGE_DIRECTORIES = [layout.ANALYSIS / "report/page", Path(__file__).with_name("page")]


def render_page(db: Database, sections: Sequence[Section], vega_bundle: str) -> str:
    """Return report.html for the loaded `sections`. `vega_bundle` is the JavaScript source of Vega-Embed."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(PAGE_DIRECTORIES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    catalogue = build_catalogue(db)
    # Users' templates depend on the names of this filter and these variables, and on their fields.
    environment.filters["packed"] = _compress_json
    return environment.get_template("report.html.jinja").render(
        sections=sections,
        findings=run_query(db, "FROM findings ORDER BY position").to_dicts(),
        heading=build_heading(db),
        overview=build_overview(db),
        missing=run_query(db, "FROM missing_studies ORDER BY study").to_dicts(),
        version=gardenpath.__version__,
        replacing=run_query(db, "FROM own_files WHERE replaces_built_in ORDER BY file")["file"].to_list(),
        catalogue=catalogue,
        sentences=_split_by_study(read_sentence_details(db), catalogue),
        vega=vega_bundle,
        under_studies=format_columns_by_study,
        contents=_build_block_payload,
        most_rows=MAX_TABLE_ROWS,
    )


def _compress_json(data: object) -> str:
    """Return `data` as gzipped JSON in base64, which `decompressJson` in page/elements.js reads.

    Compression keeps a large report small enough for email.
    """
    text = json.dumps(data, separators=(",", ":"), ensure_ascii=False, allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()


def _build_block_payload(block: Block) -> dict[str, object]:
    """Return the data from which the page draws and saves `block`, so that it does not need the exports."""
    buffer = io.BytesIO()
    write_csv(block.rows, buffer)
    csv_text = buffer.getvalue().decode()
    if block.chart:
        return {"csv": csv_text, "chart": block.chart}
    return {"csv": csv_text, "tex": render_latex(block.shown)}


def _split_by_study(details: dict[int, Record], catalogue: Sequence[Record]) -> list[dict[int, Record]]:
    """Return the sentence `details` of each study in `catalogue`, which the page decompresses on demand."""
    return [
        {sentence["id"]: details[sentence["id"]] for pair in study["pairs"] for sentence in pair["sentences"]}
        for study in catalogue
    ]
