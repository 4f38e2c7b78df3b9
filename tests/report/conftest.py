import shutil

import duckdb
import pytest
from playwright.sync_api import expect, sync_playwright

from analysis_database import PARAMS, AnalysisDatabase
from gardenpath_analysis.runner import write_outputs
from report.synthetic_study import build_synthetic_study


@pytest.fixture(scope="package")
def analyzed_db(empty_database):
    """The database of the synthetic study, after all analyses. Tests must not modify it."""
    path = shutil.copy(empty_database, empty_database.with_name("synthetic_study.duckdb"))
    with duckdb.connect(path, config={"threads": 1}) as db:
        build_synthetic_study(AnalysisDatabase(db))
        yield AnalysisDatabase(db)


@pytest.fixture(scope="package")
def output_directory(analyzed_db, tmp_path_factory):
    directory = tmp_path_factory.mktemp("results")
    write_outputs(analyzed_db.db, PARAMS, directory)
    return directory


@pytest.fixture(scope="package")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def open_report(browser):
    """A function that opens a report offline. The test fails if the page logs an error or makes a request."""
    contexts, errors = [], []

    def record_console_error(message):
        if message.type == "error":
            errors.append(message.text)

    def open_report(path, fragment="", width=1280, height=800):
        def record_external_request(request):
            if not request.url.startswith((path.as_uri(), "blob:", "data:")):
                errors.append(request.url)

        is_phone = min(width, height) < 500
        viewport = {"width": width, "height": height}
        context = browser.new_context(offline=True, viewport=viewport, has_touch=is_phone, is_mobile=is_phone)
        contexts.append(context)
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.on("console", record_console_error)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("request", record_external_request)
        page.goto(path.as_uri() + fragment)
        page.wait_for_selector("body[data-drawn]")
        return page

    yield open_report
    for context in contexts:
        context.close()
    assert errors == []
