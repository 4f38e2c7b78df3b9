import pytest

from gardenpath.errors import GardenpathError
from gardenpath.measures import surprisal
from gardenpath.measures.registry import list_user_measures, load_measure


def write_measure(repo, name, code):
    (repo / "measures").mkdir()
    (repo / "measures" / f"{name}.py").write_text(code)


def test_user_file_does_not_replace_built_in_measure(tmp_path):
    write_measure(tmp_path, "surprisal", "raise RuntimeError('this file must not be executed')")
    assert load_measure("surprisal", tmp_path) is surprisal.MEASURE
    assert list_user_measures(tmp_path) == []


def test_user_measure_must_define_score_even_if_it_has_a_measure_object(tmp_path):
    write_measure(tmp_path, "custom", "from gardenpath.measures.surprisal import MEASURE")
    with pytest.raises(GardenpathError, match=r"custom.py must define score\(model, texts\)"):
        load_measure("custom", tmp_path)
