"""Reading studies that earlier releases stored."""

import shutil
from pathlib import Path

import pytest
from polars.testing import assert_frame_equal

from gardenpath.studies.migrations import migrate_study
from gardenpath.studies.public.catalogue import PUBLIC_STUDIES
from gardenpath.studies.read import read_study
from gardenpath.studies.write import build_study, write_study

# The synthetic study of conftest.py, as the last release to write format 1 stored it. Do not regenerate it.
FORMAT_1_STUDY = Path(__file__).with_name("stored_in_format_1")
STATSMODELS_STUDIES = {"irwin2023", "ewt_propbank", "sturt1999", "grodner2003", "fang2021"}


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def test_format_1_study_opens_unchanged(study_directory, tmp_path):
    stored_directory = shutil.copytree(FORMAT_1_STUDY, tmp_path / "data/stored")
    actual, expected = migrate_study(read_study(stored_directory)), read_study(study_directory)
    assert actual.settings.format == 1
    assert actual.settings == expected.settings
    for name, rows in expected.tables.items():
        assert_frame_equal(actual.tables[name], rows)
    assert read_files(stored_directory) == read_files(FORMAT_1_STUDY)


def test_rewriting_format_1_study_changes_only_format_number(tmp_path):
    study = read_study(FORMAT_1_STUDY)
    write_study(tmp_path / "rewritten", study.settings.model_dump(), study.tables)
    expected = read_files(FORMAT_1_STUDY)
    expected["study.yaml"] = expected["study.yaml"].replace(b"format: 1\n", b"format: 2\n")
    assert read_files(tmp_path / "rewritten") == expected


@pytest.mark.parametrize("name", PUBLIC_STUDIES)
def test_public_study_without_engine_gets_catalogue_engine(name):
    expected = "statsmodels" if name in STATSMODELS_STUDIES else "auto"
    assert migrate_study(build_study(Path(name), {}, {})).settings.analysis.engine == expected


@pytest.mark.parametrize("engine", ["statsmodels", "profiled"])
def test_explicit_engine_is_preserved(tmp_path, engine):
    (directory := tmp_path / "fang2021").mkdir()
    (directory / "study.yaml").write_text(f"analysis: {{engine: {engine}}}")
    assert migrate_study(read_study(directory)).settings.analysis.engine == engine


def test_user_study_is_not_migrated(study_directory):
    study = read_study(study_directory)
    assert migrate_study(study) is study


def test_migration_changes_only_engine_and_writes_no_file(tmp_path):
    directory = shutil.copytree(FORMAT_1_STUDY, tmp_path / "fang2021")
    study = read_study(directory)
    migrated_study = migrate_study(study)
    expected = study.settings.model_dump()
    assert expected["analysis"]["engine"] == "auto"
    expected["analysis"]["engine"] = "statsmodels"
    assert migrated_study.settings.model_dump() == expected
    assert migrated_study.tables is study.tables
    assert read_files(directory) == read_files(FORMAT_1_STUDY)
