import re
from pathlib import Path

import pytest

from gardenpath.studies.format import CURRENT_FORMAT, TABLES
from gardenpath.studies.read import read_study
from gardenpath.studies.settings import StudySettings

PAGE = (Path(__file__).parents[2] / "docs" / "study-format.md").read_text(encoding="utf-8")


def get_section(heading):
    return PAGE.split(f"# {heading}\n")[1].split("\n##")[0]


@pytest.mark.parametrize("table", TABLES)
def test_every_column_is_documented_and_bold_if_required(table):
    text = get_section(f"{table}.csv")
    columns = TABLES[table].columns
    assert set(columns) <= set(re.findall(r"`(\w+)`", text))
    assert set(re.findall(r"\*\*`(\w+)`", text)) == {name for name in columns if columns[name].is_required}


def test_every_setting_is_documented():
    assert set(StudySettings.model_fields) <= set(re.findall(r"`(\w+)`", get_section("study.yaml")))


def test_example_is_valid_study_in_current_format(tmp_path):
    for name, text in re.findall(r"# data/pilot/(\S+)\n(.*?)```", PAGE, re.DOTALL):
        (tmp_path / name).write_text(text)
    study = read_study(tmp_path)
    assert study.settings.format == CURRENT_FORMAT
    assert study.tables["sentences"]["critical_region"].to_list() == [3, 3]
