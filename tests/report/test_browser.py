"""The report in headless Chromium, with no network."""

import pytest
from playwright.sync_api import expect

from report.synthetic_study import MARKUP, MARKUP_CONDITION, MARKUP_ITEM, TITLE, WORDS


@pytest.fixture
def page(open_report, output_directory):
    return open_report(output_directory / "report.html", "#explorer?study=mine&item=1&cell=NP/Z")


def test_every_chart_renders_its_points(page):
    point_counts = page.eval_on_selector_all(
        "figure",
        "nodes => nodes.map(node => [node.id, node.querySelectorAll('.mark-symbol.role-mark path').length])",
    )
    assert all(count for _, count in point_counts)
    assert dict(point_counts)["condition_means-mine"] == 4 * 4
    assert dict(point_counts)["checkpoints-mine"] == 2 * 2


def test_explorer_values_match_the_database(page, analyzed_db):
    ambiguous, control = page.locator(".scroll .sentence").all()
    assert ambiguous.locator(".word").all_inner_texts() == WORDS
    assert control.locator(".condition").inner_text() == "npz u"
    assert ambiguous.locator("tr", has_text="reanalysis").locator("td").all_inner_texts() == [
        *"···",
        "1.50",
        *"··",
    ]
    expected_mean = analyzed_db.fetch_value(
        "SELECT avg(value) FROM readings WHERE sentence_id = 1 AND word_index = 4"
    )
    displayed_mean = ambiguous.locator("tr", has_text="people").locator("td").nth(3).inner_text()
    assert float(displayed_mean) == pytest.approx(expected_mean, abs=0.5)
    assert page.locator("#questions tr", has_text="synthetic/model").first.inner_text().split() == [
        "synthetic/model",
        "Dogs",
        "wrong",
    ]


def test_completions_display_commitment_and_omit_undecided_examples(page):
    text = page.inner_text("#completions")
    assert "75.0% [50.0, 87.5] take a wrong reading, which is 2.0 bits [1.0, 3.0]" in text
    assert " ".join(WORDS[:3]) in text and "toys" not in text
    assert page.locator("#completions td").all_inner_texts() == ["… slept.", "right", f"… {MARKUP}", "wrong"]
    assert page.locator("#commitment-mine td").all_inner_texts()[-2:] == ["slept.", MARKUP]


def test_markup_in_study_data_is_escaped(page):
    assert page.inner_text("#study-mine h2") == f"Your study: {TITLE}"
    assert MARKUP in page.inner_text("#parses") and MARKUP in page.inner_text("#questions")
    page.fill("#search", f"{MARKUP_ITEM} NP/S")
    page.press("#search", "Enter")
    expect(page.locator(".texts dt")).to_have_text(["nps a", MARKUP_CONDITION])
    page.locator("#item_norms-mine .mark-symbol.role-mark path").nth(7).hover(force=True)
    assert MARKUP_ITEM in page.inner_text("#tooltip")
    page.mouse.down()
    page.mouse.up()
    expect(page.locator("#pick-item option:checked")).to_contain_text(MARKUP_ITEM)
    assert page.locator("img").count() == 0 and page.evaluate("window.hacked") is None


def test_page_and_charts_fit_a_phone_viewport(open_report, output_directory):
    page = open_report(output_directory / "report.html", width=380)
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    widths = page.eval_on_selector_all(".chart svg", "nodes => nodes.map(svg => svg.clientWidth)")
    assert widths and max(widths) <= 380
