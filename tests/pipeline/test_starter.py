"""Which stages have inputs once a repo has a study of the user's."""

import shutil

import pytest

from gardenpath import layout
from gardenpath.params import read_params
from gardenpath.stages.stage_inputs import select_keyed_inputs
from gardenpath.stages.study_tables import read_study_tables
from gardenpath.studies.fetch import fetch_studies


@pytest.mark.parametrize(
    ("user_study_measures", "setting", "expected"),
    [
        (None, "until_own_study", {"qa": 1, "roles": 1, "surprisal": 72}),
        ("[surprisal]", "until_own_study", {"qa": 0, "roles": 0, "surprisal": 1}),
        ("[surprisal, roles]", "until_own_study", {"qa": 0, "roles": 1, "surprisal": 1}),
        ("[surprisal]", "always", {"qa": 1, "roles": 1, "surprisal": 73}),
    ],
)
def test_starter_is_skipped_except_as_a_probe_corpus(
    tmp_path, monkeypatch, user_study_measures, setting, expected
):
    monkeypatch.chdir(tmp_path)
    fetch_studies(["starter"], layout.DATA)
    if user_study_measures:
        (layout.DATA / "mine").mkdir()
        (layout.DATA / "mine/study.yaml").write_text(f"format: 1\nmeasures: {user_study_measures}")
        (layout.DATA / "mine/sentences.csv").write_text("item,condition,sentence\n1,a,Otters swim.\n")
    shutil.copy(layout.TEMPLATE / layout.PARAMS, tmp_path)
    params = read_params(layout.PARAMS)
    params.analysis.run_starter = setting
    inputs = {entry.stage: select_keyed_inputs(entry, read_study_tables(params)) for entry in params.entries}
    assert expected == {
        "qa": min(1, inputs["qa"]["questions"].height),
        "roles": len(inputs["roles"].get("corpora", ())),
        "surprisal": inputs["surprisal"]["texts"].height,
    }
