"""The sentence explorer in headless Chromium."""

import shutil

import duckdb
import pytest
from playwright.sync_api import expect

from analysis_database import AnalysisDatabase
from gardenpath_analysis.report.blocks import Section
from gardenpath_analysis.report.html import render_page
from report.explorer_studies import CRITICAL_POSITION, load_explorer_studies


@pytest.fixture(scope="module")
def report_path(empty_database, tmp_path_factory):
    directory = tmp_path_factory.mktemp("explorer")
    with duckdb.connect(shutil.copy(empty_database, directory / "db.duckdb"), config={"threads": 1}) as db:
        load_explorer_studies(AnalysisDatabase(db))
        sections = [
            Section("explorer", "Explorer", [], []),
            Section("methods", "Methods", ["Text."] * 40, []),
        ]
        (directory / "report.html").write_text(render_page(db, sections, vega_bundle=""), encoding="utf-8")
    return directory / "report.html"


def assert_item_displayed(page, study_title, sentence_text):
    expect(page.locator(".texts dd").first).to_contain_text(sentence_text)
    assert page.locator("#pick-study option:checked").inner_text() == study_title
    assert sentence_text in page.locator("#pick-item option:checked").inner_text()


def locate_track_row(page, track_name):
    return page.locator(".scroll .sentence").first.locator("tr", has_text=track_name)


def test_selection_persists_across_navigation_and_reload(open_report, report_path):
    page = open_report(report_path)
    page.select_option("#pick-study", label="Horses")
    assert_item_displayed(page, "Horses", "horse raced")
    page.click("nav a[href='#methods']")
    page.wait_for_url("**#methods")
    page.reload()
    assert_item_displayed(page, "Horses", "horse raced")
    page.go_back()
    assert "study=questions&item=44" in page.url
    assert_item_displayed(page, "Horses", "horse raced")
    page.go_back()
    assert_item_displayed(page, "Dressing", "nurse")


def test_url_restores_word_and_source_and_source_menu_keeps_focus(open_report, report_path):
    page = open_report(report_path)
    page.focus("#pick-source")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#change")).to_contain_text("50 samples")
    expect(page.locator("#pick-source")).to_be_focused()
    assert f"word={CRITICAL_POSITION}" in page.url
    second_page = open_report(report_path, "#" + page.url.split("#")[1])
    assert second_page.input_value("#pick-source") == "signalling_fraction"
    expect(second_page.locator(".scroll [aria-pressed=true]")).to_be_in_viewport()


def test_unknown_item_in_url_displays_a_notice(open_report, report_path):
    page = open_report(report_path, "#explorer?study=reading&item=__proto__&word=x&source=%")
    expect(page.locator("#not-found")).to_be_visible()
    page.click("#next-item")
    assert_item_displayed(page, "Dressing", "fiancée")
    expect(page.locator("#not-found")).to_be_hidden()


def test_search_covers_all_studies_and_ignores_case_diacritics_and_order(open_report, report_path):
    page = open_report(report_path)
    cases = [("FELL, horse", "horse raced", "Horses"), ("fiancee", "fiancée", "Dressing")]
    for query, sentence_text, study_title in cases:
        page.fill("#search", "")
        page.keyboard.type(query)
        assert page.inner_text("#search-count") == "Found 1 item."
        page.press("#search", "Enter")
        assert_item_displayed(page, study_title, sentence_text)
    page.fill("#search", "zebra (")
    assert page.inner_text("#search-count").startswith("No sentence")


def test_items_sort_by_descending_effect(open_report, report_path):
    page = open_report(report_path)
    page.select_option("#pick-order", "change")
    assert_item_displayed(page, "Dressing", "sailor")
    entries = [text.split(" · ")[:2] for text in page.locator("#pick-item option").all_inner_texts()]
    assert entries == [["3", "+7.00"], ["1", "+3.00"], ["2", "−3.00"]]


@pytest.mark.parametrize("width", [390, 1280])
def test_sentences_align_at_the_critical_word_with_labels_visible(open_report, report_path, width):
    page = open_report(report_path, "#explorer?study=reading&item=1", width=width)
    first, second = (word.bounding_box() for word in page.locator(".scroll .critical").all())
    label = page.locator(".scroll .condition").first.bounding_box()
    assert first["x"] == second["x"]
    assert label["x"] > 0 and label["x"] + label["width"] < first["x"] < width - first["width"]
    expect(page.locator("#sentences .wide")).to_contain_class("more-left")
    scale_factors = page.eval_on_selector_all(
        ".arcs", "nodes => nodes.map(svg => svg.clientWidth / svg.viewBox.baseVal.width)"
    )
    assert scale_factors == pytest.approx([1, 1], abs=0.01)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_change_description_names_the_highlighted_arc_and_sample_count(open_report, report_path):
    page = open_report(report_path)
    assert page.locator(".scroll button").all_inner_texts() == ["cried"]
    change = page.locator("#change")
    expect(change).to_contain_text(
        "changes: “baby” was the object of “dressed” (dobj), and is now the subject of “cried” (nsubj)."
    )
    expect(change).to_contain_text("12 samples")
    assert page.locator(".changed").all_text_contents() == ["nsubj"]
    page.select_option("#pick-source", "signalling_fraction")
    expect(change).to_contain_text(
        "2 places after “baby”, and is now attached to a word 2 places after “cried”."
    )
    assert page.locator(".changed").all_text_contents() == ["+2"]


def test_bars_use_one_scale_per_study_and_negative_bars_extend_down(open_report, report_path):
    page = open_report(report_path)
    assert (
        "n = 3" in locate_track_row(page, "people").inner_text()
        and "510" in locate_track_row(page, "people").inner_text()
    )
    heights = []
    for noun in ("nurse", "fiancée", "sailor"):
        assert_item_displayed(page, "Dressing", noun)
        bar, zero_line = (
            locate_track_row(page, "change").locator(selector).nth(CRITICAL_POSITION - 1).bounding_box()
            for selector in (".bar", "hr")
        )
        heights.append(bar["height"] if bar["y"] < zero_line["y"] - 1 else -bar["height"])
        page.click("#next-item")
    assert [height / heights[0] for height in heights] == pytest.approx([1, -0.5, 2], abs=0.02)
    assert "No reading times for this sentence" in locate_track_row(page, "people").inner_text()
    expect(page.locator("#parses")).to_be_hidden()


def test_participant_answers_are_counted_and_include_a_rare_correct_one(open_report, report_path):
    page = open_report(report_path, "#explorer?study=questions")
    assert page.locator(".people td:last-child").all_inner_texts() == ["1 of 9 right", "2 of 3 right"]
    answers = page.inner_text("#questions")
    assert "“horse” (1)" in answers and "“dog” (2), 2 others" in answers
    assert "no reading times" in page.inner_text("#sentences")


def test_only_the_displayed_study_is_decompressed(open_report, report_path):
    page = open_report(report_path)
    page.fill("#search", "horse")
    loaded_studies = page.evaluate("studies.filter(study => study.sentenceDetails).map(study => study.name)")
    assert loaded_studies == ["reading"]
