"""The files that a build writes: report.html, the exports and the metrics."""

import csv
import json
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import polars as pl
import pytest
import vl_convert
import yaml

from analysis_database import PARAMS
from gardenpath_analysis.report import charts
from gardenpath_analysis.report.tables import format_columns, format_number, render_latex
from gardenpath_analysis.runner import write_outputs
from report.page_text import extract_page_text
from report.synthetic_study import CORPUS_WORD, MARKUP_ITEM


def read_files(directory):
    """Map each relative path to its bytes. A PDF maps to True, since its resources are in random order."""
    files = (path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory): path.suffix == ".pdf" or path.read_bytes() for path in files}


def test_rebuild_is_byte_identical(analyzed_db, output_directory, tmp_path):
    write_outputs(analyzed_db.db, PARAMS, tmp_path)
    first, second = read_files(output_directory), read_files(tmp_path)
    assert [path for path in first | second if first.get(path) != second.get(path)] == []


def test_empty_build_writes_the_report_and_every_declared_output(analysis_db, tmp_path):
    (tmp_path / "results").mkdir()
    write_outputs(analysis_db.db, PARAMS, tmp_path / "results")
    stage = yaml.safe_load((Path(__file__).parents[2] / "dvc.yaml").read_text())["stages"]["build"]
    declared_paths = [
        output if isinstance(output, str) else next(iter(output))
        for kind in ("metrics", "plots")
        for output in stage[kind]
    ]
    expected_paths = ["results/report.html", "results/exports", *declared_paths]
    assert [path for path in expected_paths if not (tmp_path / path).exists()] == []
    for plot in stage["plots"]:
        ((path, axes),) = plot.items()
        assert {axes["x"], axes["y"]} <= set(pl.read_csv(tmp_path / path).columns)


def test_page_describes_the_runs_and_missing_studies(output_directory):
    page = extract_page_text(output_directory / "report.html")
    assert re.findall(r'<section id="(.*?)"', page)[:3] == ["findings", "study-mine", "comprehension"]
    assert 'id="replication"' not in page and 'id="probes"' not in page
    assert "synthetic continued each prefix 7 times by 5 tokens, and toy_parser parsed" in page
    assert "Signalling fraction. " not in page
    assert "gardenpath fetch sap" in page and "gardenpath fetch fang2021" not in page
    assert "Who ran?" in page and CORPUS_WORD not in page


def test_every_finding_links_to_an_existing_element(analyzed_db, output_directory):
    page = (output_directory / "report.html").read_text(encoding="utf-8")
    evidence = [row["evidence"] for row in analyzed_db.fetch_rows("FROM findings")]
    assert "npz_against_nps" in evidence and all(f'id="{name}"' in page for name in evidence)


def test_exports_escape_markup_and_spreadsheet_formulas(output_directory):
    paths = [*output_directory.glob("exports/figures/*"), *output_directory.glob("exports/tables/*")]
    assert {path.suffix for path in paths} == {".svg", ".pdf", ".csv", ".tex"}
    for path in paths:
        assert path.read_bytes().startswith({".pdf": b"%PDF", ".tex": b"\\begin"}.get(path.suffix, b""))
        if path.suffix == ".svg":
            tags = {node.tag.split("}")[1] for node in ElementTree.parse(path).iter()}
            assert tags <= {"svg", "g", "rect", "path", "line", "text", "tspan"}
    with (output_directory / "exports/figures/item_norms-mine.csv").open(encoding="utf-8") as file:
        assert f"'{MARKUP_ITEM}" in {row["item"] for row in csv.DictReader(file)}


def test_labels_with_prototype_keys_and_control_characters_render():
    names = ["constructor", "__proto__", "pasted\vfrom Word", 'a "b" \\', "句子"]
    rows = pl.DataFrame({"name": names, "x": 1.0})
    chart = charts.build_specification(
        lambda rows: charts.plot_intervals(rows, "x", "name", "", series="name", panel="name"), rows
    )
    assert vl_convert.vegalite_to_svg(chart).count('aria-roledescription="point"') == len(names)


def test_exclusions_are_counted(output_directory):
    rows = pl.read_csv(output_directory / "exports/tables/exclusions-mine.csv")
    assert rows["readings"].to_list() == [8 * 4 * 4 * 4 - 1, 1]


def test_metrics_match_the_database(analyzed_db, output_directory):
    metrics = json.loads((output_directory / "metrics.json").read_text())
    expected_t = analyzed_db.fetch_value(
        "SELECT t FROM construction_contrasts WHERE label = 'surprisal (toy, step10)'"
    )
    assert metrics["npz_against_nps_t"]["mine"]["surprisal"] == pytest.approx(expected_t, rel=1e-4)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R with lme4")
def test_exported_r_script_reproduces_the_estimates(analyzed_db, output_directory):
    if subprocess.run(["Rscript", "-e", "stopifnot(nzchar(system.file(package = 'lme4')))"]).returncode:
        pytest.skip("needs lme4")
    fit_id = analyzed_db.fetch_value(
        "SELECT DISTINCT fit_id FROM reading_contrasts WHERE response = 'rt' AND roi = 0"
    )
    (script,) = (output_directory / "exports/mixed_models").glob(f"{fit_id:03}-*.R")
    code = f"invisible(capture.output(source('{script.name}'))); write.csv(coef(summary(fit)))"
    output = subprocess.run(
        ["Rscript", "-e", code], cwd=script.parent, capture_output=True, check=True
    ).stdout
    actual_terms = {
        row["term"]: row for row in analyzed_db.fetch_rows(f"FROM mixed_model_terms WHERE fit_id = {fit_id}")
    }
    expected_terms = pl.read_csv(output).rows()
    assert len(expected_terms) == 4
    for term, estimate, std_error, *_ in expected_terms:
        assert actual_terms[term]["estimate"] == pytest.approx(estimate, rel=0.01)
        assert actual_terms[term]["std_error"] == pytest.approx(std_error, rel=0.05)


def test_latex_escapes_user_text_and_joins_intervals():
    rows = pl.DataFrame(
        {"item_name": ["[1] 5% & \\input{x}"], "ci_low": -1.0, "ci_high": 250.4, "p_value": 1e-9}
    )
    assert render_latex(rows).splitlines()[2:5] == [
        r"item name & 95\% CI & p \\",
        r"\midrule",
        r"{[}1{]} 5\% \& \textbackslash{}input\{x\} & {[}$-$1.00, 250{]} & \textless{} .001 \\",
    ]


def test_format_number_uses_three_significant_digits():
    assert [format_number(value) for value in (1234.5, 12.34, -1.234, -0.0001)] == [
        "1,234",
        "12.3",
        "−1.23",
        "0.000",
    ]


def test_small_floats_keep_digits_and_integral_floats_have_no_decimals():
    (column,) = format_columns(pl.DataFrame({"value": [1.1705e-5, -6.519e-21, 0.0075, 11.0, 0.0]}))
    assert column.cells == ["0.0000117", "−6.52e−21", "0.007", "11", "0"]
