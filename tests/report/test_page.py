"""Charts and tables in headless Chromium: mouse, touch and keyboard input, phone viewports, and printing."""

import re
import shutil
from functools import partial
from itertools import combinations
from xml.etree import ElementTree

import altair as alt
import duckdb
import pytest
import vl_convert
from playwright.sync_api import expect

from analysis_database import AnalysisDatabase
from gardenpath_analysis.report import charts
from gardenpath_analysis.report.blocks import Block, Section, load_section
from gardenpath_analysis.report.colors import assign_scale_ranges
from gardenpath_analysis.report.html import render_page
from report.explorer_studies import load_explorer_studies

MODELS = [
    f"some-very-long-uploader/bert-large-uncased-whole-word-masking-{version}" for version in ("v1", "v2")
]
ACCURACY_SQL = f"""
    SELECT model, level, 0.625 AS accuracy, 0.5 AS ci_low, 0.75 AS ci_high, 40 AS n_responses
    FROM unnest({MODELS}) AS models (model), unnest(['NP/S', 'NP/Z']) AS levels (level) ORDER BY ALL
"""
ITEMS_SQL = (
    "SELECT 'reading' AS study, item::VARCHAR AS item, 'NP/Z' AS level, item AS x "
    "FROM range(1, 4) AS r (item)"
)
WIDE_TABLE_SQL = (
    "SELECT study, '=1+1' AS sum, "
    + ", ".join(f"-1234.5 AS measure_{index}" for index in range(16))
    + " FROM studies"
)
POINT_SELECTOR = ".mark-symbol.role-mark path"


def plot_custom_chart(rows):
    return alt.Chart(rows).mark_bar().encode(x="item:N", y="x:Q", tooltip=["x"])


@pytest.fixture(scope="module")
def report_path(empty_database, tmp_path_factory):
    """A report.html without its exports, as a recipient of the file has it."""
    plot_accuracy = partial(
        charts.plot_intervals, x="accuracy", y="model", title="Right", series="level", format=".0%"
    )
    plot_items = partial(
        charts.plot_scatter, x="x", y="x", x_title="X", y_title="Y", series="level", panel="study"
    )
    blocks = [
        Block("accuracy", "", "", ACCURACY_SQL, plot_accuracy),
        Block(
            "no_intervals", "", "", f"SELECT * EXCLUDE (ci_low, ci_high) FROM ({ACCURACY_SQL})", plot_accuracy
        ),
        Block("items", "", "", ITEMS_SQL, plot_items),
        Block("custom", "", "", ITEMS_SQL, plot_custom_chart),
        Block("wide ü", "Wide", "", WIDE_TABLE_SQL, folded=True),
    ]
    database_path = shutil.copy(empty_database, tmp_path_factory.mktemp("database"))
    with duckdb.connect(database_path, config={"threads": 1}) as db:
        load_explorer_studies(AnalysisDatabase(db))
        sections = [
            load_section(Section("results", "Results", [], blocks), db),
            Section("explorer", "Explorer", [], []),
        ]
        assign_scale_ranges(block.chart for block in blocks if block.chart)
        path = tmp_path_factory.mktemp("standalone") / "report.html"
        path.write_text(render_page(db, sections, vl_convert.javascript_bundle()), encoding="utf-8")
    return path


def download_block(page, block_name, extension):
    with page.expect_download() as download:
        page.click(f"[id='{block_name}'] [data-save={extension}]")
    assert download.value.suggested_filename == f"{block_name}.{extension}"
    return download.value.path().read_bytes()


def test_marks_do_not_overlap_and_a_level_has_one_color_across_charts(open_report, report_path):
    page = open_report(report_path)
    boxes = [point.bounding_box() for point in page.locator(f"#no_intervals {POINT_SELECTOR}").all()]
    assert len(boxes) == 4 and all(abs(a["y"] - b["y"]) >= a["height"] for a, b in combinations(boxes, 2))
    nps_color, npz_color = (
        page.locator(f"#accuracy {POINT_SELECTOR}").nth(index).get_attribute("fill") for index in (0, 1)
    )
    assert nps_color != npz_color == page.locator(f"#items {POINT_SELECTOR}").first.get_attribute("fill")


def test_point_opens_its_item_by_mouse_or_keyboard_and_back_restores_the_chart(open_report, report_path):
    page = open_report(report_path, "#items")
    page.locator(f"#items {POINT_SELECTOR}").last.click()
    expect(page.locator(".texts dd", has_text="sailor").first).to_be_in_viewport()
    page.go_back()
    expect(page.locator("#items")).to_be_in_viewport()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.locator("#items .scroll").press(key)
    expect(page.locator(".texts dd", has_text="fiancée").first).to_be_in_viewport()


def test_tap_near_a_mark_displays_its_values_in_axis_units(open_report, report_path):
    page = open_report(report_path, "#accuracy", width=390)
    point = page.locator(f"#accuracy {POINT_SELECTOR}").first.bounding_box()
    page.touchscreen.tap(point["x"] + 15, point["y"] - 4)
    expect(page.locator("#tooltip")).to_be_in_viewport(ratio=1)
    assert page.inner_text("#tooltip").splitlines() == [
        f"{MODELS[0]} · NP/S",
        *("Right", "62.5%", "Interval (%)", "[50.0, 75.0]", "Number of responses", "40"),
    ]
    page.locator("#custom .role-mark path").last.tap()
    expect(page.locator("#tooltip dd")).to_have_text("3")
    page.locator(f"#items {POINT_SELECTOR}").last.tap()
    page.tap("#tooltip a")
    expect(page.locator(".texts dd", has_text="sailor").first).to_be_in_viewport()


def test_standalone_report_saves_images_rows_and_queries(open_report, report_path):
    page = open_report(report_path, "#wide%20%C3%BC")
    assert page.locator("a:not([href^='#'])").count() == 0
    assert page.locator(".study").all_inner_texts() == ["Dressing", "Horses"]
    assert download_block(page, "wide ü", "csv").decode().splitlines()[1].startswith("reading,'=1+1,-1234.5,")
    assert b"Horses &" in download_block(page, "wide ü", "tex")
    assert "Dressing" in "".join(ElementTree.fromstring(download_block(page, "items", "svg")).itertext())
    assert download_block(page, "items", "png").startswith(b"\x89PNG")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click("#items [data-copy]")
    expect(page.locator("#items [role=status]")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == ITEMS_SQL


def test_charts_redraw_unscaled_with_complete_labels_after_rotation(open_report, report_path):
    page = open_report(report_path, width=844, height=390)
    page.set_viewport_size({"width": 390, "height": 844})
    expect(page.locator(".chart svg").first).to_have_attribute("width", re.compile(r"^3[0-5]\d$"))
    page.wait_for_selector("body[data-drawn]")
    for chart in page.locator(".chart svg").all():
        assert chart.bounding_box()["width"] == float(chart.get_attribute("width")) <= 390 - 32
    assert set(MODELS) <= set(page.locator("#accuracy .role-axis-label text").all_text_contents())
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_phone_displays_a_table_overflow_hint_and_the_section_menu(open_report, report_path):
    page = open_report(report_path, "#wide%20%C3%BC", width=390)
    expect(page.get_by_text("Scroll sideways for all 17 columns")).to_be_in_viewport()
    expect(page.get_by_role("button", name="Sections")).to_be_in_viewport()
    page.get_by_role("button", name="Sections").tap()
    page.tap("nav a[href='#findings']")
    expect(page.locator("#findings h2")).to_be_in_viewport()
    expect(page.locator("nav")).to_be_hidden()


def test_print_layout_includes_every_table_column_and_word(open_report, report_path):
    a4_content_width = 703
    page = open_report(report_path)
    page.evaluate("addEventListener('beforeprint', () => (window.wasOpen = getElement('wide ü').open))")
    page.pdf(format="A4")
    assert page.evaluate("[wasOpen, getElement('wide ü').open]") == [True, False]
    page.click(".folded > summary")
    page.emulate_media(media="print")
    page.add_style_tag(content=f"main {{ width: {a4_content_width}px }}")
    expect(page.locator(".on-paper .sentence:first-child .word")).to_have_count(16)
    for element in page.locator(".rows table, .on-paper table, .chart svg, .arcs").all():
        box = element.bounding_box()
        assert box["x"] + box["width"] <= a4_content_width + 1
    count_lines = """cell => {
        const range = new Range();
        range.selectNodeContents(cell);
        return range.getClientRects().length;
    }"""
    assert page.locator(".rows td.n").last.evaluate(count_lines) == 1
