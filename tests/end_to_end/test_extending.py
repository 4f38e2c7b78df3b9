"""The examples of docs/extending.md, saved in a new repo as a user would save them."""

import contextlib
import subprocess

import numpy as np
import pytest
import torch
import transformers

import gardenpath
from end_to_end.conftest import Shell
from gardenpath import layout
from gardenpath.measures.plugins import load_measure_plugin
from gardenpath.stages.build import build_results
from gardenpath.stages.build_record import compute_build_key, metadata

MODEL = "distilbert/distilgpt2"
USER_FILES = {
    "analysis/report/page/print.css": "/* overridden stylesheet */",
    "analysis/helpers.py": "TABLE = 'counts'",
    # It is first in alphabetical order, but reads the table of the plugin in the docs.
    "analysis/a_count.py": """
from .helpers import TABLE

READS = ["length_correlations"]

def run(db, params):
    db.execute(f"CREATE TABLE {TABLE} AS SELECT count(*) FROM length_correlations")
""",
    "analysis/old_script.py": "raise SystemExit('a script that is not a plugin was run')",
}


def write_file(repo, name, text):
    (repo / name).parent.mkdir(parents=True, exist_ok=True)
    (repo / name).write_text(text)


@pytest.fixture(scope="module")
def user(tmp_path_factory):
    shell = Shell(tmp_path_factory.mktemp("extending"))
    shell.run("gardenpath init mine && cd mine")
    shell.tracked = shell.run("git add --all && git ls-files").split()
    shell.use_one_small_model()
    for example in shell.read_code_blocks("extending.md", "(?:sql|python)"):
        heading, _, text = example.partition("\n")
        write_file(shell.directory, heading.split()[1], text)
    with (shell.directory / "params.yaml").open("a") as params:
        params.write(*shell.read_code_blocks("extending.md", "yaml"))
    built_in = next(layout.BUILT_IN[layout.SQL].rglob("surprisal_agreement.sql")).read_text()
    write_file(shell.directory, "sql/surprisal_agreement.sql", built_in + "LIMIT 0\n")
    for name, text in USER_FILES.items():
        write_file(shell.directory, name, text)
    shell.run("gardenpath run")
    return shell


def test_a_new_repo_is_a_few_readable_files(user):
    assert len(user.tracked) <= 15 and not [name for name in user.tracked if name.endswith((".py", ".sql"))]


def test_views_plugins_and_overrides_reach_the_database_and_the_report(user):
    assert gardenpath.sql("SELECT min(characters) FROM long_words", user.directory).item() == 8
    assert gardenpath.sql("FROM counts", user.directory).item() == 2
    assert gardenpath.sql("FROM length_correlations", user.directory).height == 2
    report = (user.directory / layout.REPORT).read_text(encoding="utf-8")
    assert "Each predictor against word length" in report and f"gardenpath {gardenpath.__version__}" in report
    assert "built-in analysis: analysis/report/page/print.css, sql/surprisal_agreement.sql." in report
    assert "overridden stylesheet" in report


def test_the_measure_gives_the_values_of_a_plain_forward_pass_and_joins_the_analyses(user):
    rows = gardenpath.sql(
        "FROM own_word_values NATURAL JOIN words WHERE sentence_id = 1 ORDER BY word_index",
        user.directory,
    )
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    network = transformers.AutoModelForCausalLM.from_pretrained(MODEL)
    entropies = []
    for length in range(len(rows) + 1):
        tokens = tokenizer(tokenizer.bos_token + " ".join(rows["word"][:length]), return_tensors="pt")
        with torch.inference_mode():
            logits = network(**tokens).logits[0, -1]
        entropies.append(torch.distributions.Categorical(logits=logits).entropy().item() / np.log(2))
    np.testing.assert_allclose(rows["value"], np.maximum(-np.diff(entropies), 0), atol=1e-3)
    tested = gardenpath.sql("SELECT DISTINCT predictor FROM construction_contrasts", user.directory)
    assert "entropy_reduction" in tested["predictor"]
    with contextlib.chdir(user.directory):
        scored = gardenpath.score(" ".join(rows["word"]), "entropy_reduction", MODEL, keep_increases=True)
    np.testing.assert_allclose(scored["entropy_reduction"], -np.diff(entropies), atol=1e-3)


def test_a_measures_version_follows_its_code_and_not_its_comments(tmp_path):
    def get_version(code):
        write_file(tmp_path, "mine.py", code)
        return load_measure_plugin(tmp_path / "mine.py").steps[0].version

    first = get_version("def score(model, texts):\n    return 1")
    assert first == get_version("# why\n\ndef score(model,  texts):\n    return 1  # so")
    assert first != get_version("def score(model, texts):\n    return 2")


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("return [[1] for text in texts]", "for each of the 2 words of “Otters swim.”"),
        ("return [['a', 'b']]", "finite number or None"),
        ("return []", "0 lists of values for 1 texts"),
        ("return 1 / 0", "line 2: ZeroDivisionError"),
        ("return (", "line 2: SyntaxError"),
    ],
)
def test_error_in_a_measure_names_its_file(tmp_path, body, reason):
    for name in ("dvc.yaml", "params.yaml"):
        write_file(tmp_path, name, "")
    write_file(tmp_path, "measures/mine.py", f"def score(model, texts):\n    {body}")
    with contextlib.chdir(tmp_path), pytest.raises(gardenpath.GardenpathError, match=f"mine.py.*{reason}"):
        gardenpath.score("Otters swim.", "mine", MODEL)


def test_user_file_or_library_version_changes_the_build_key(user, monkeypatch):
    monkeypatch.chdir(user.directory)
    first, get_version = compute_build_key(), metadata.version
    assert compute_build_key() == first
    write_file(user.directory, "analysis/notes.txt", "new")
    second = compute_build_key()
    monkeypatch.setattr(
        metadata, "version", lambda name: "99" if name == "statsmodels" else get_version(name)
    )
    assert first != second != compute_build_key()


def test_failing_plugin_is_named_and_the_last_results_stay(user):
    write_file(user.directory, "analysis/broken.py", "def run(db, params):\n    db.sql('FROM gone')")
    exports = sorted((user.directory / "results/exports").rglob("*"))
    result = subprocess.run(["gardenpath", "run"], cwd=user.directory, capture_output=True, text=True)
    (user.directory / "analysis/broken.py").unlink()
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert "analysis/broken.py, line 2: CatalogException" in result.stderr
    assert exports and sorted((user.directory / "results/exports").rglob("*")) == exports


def test_data_change_during_a_build_fails_it(user, monkeypatch):
    def edit_during_build(*_):
        with (user.directory / "data/starter/study.yaml").open("a") as settings:
            settings.write("# edited\n")

    monkeypatch.chdir(user.directory)
    with pytest.raises(gardenpath.GardenpathError, match="changed during the build"):
        build_results(edit_during_build)


@pytest.mark.parametrize("name", ["analysis/reading/leaderboard.py", "measures/surprisal.py"])
def test_override_of_a_built_in_python_file_is_rejected_and_left_unchanged(user, name):
    write_file(user.directory, name, "# edited copy")
    output = user.run("! gardenpath stage prepare 2>&1")
    assert f"{name}: a repo can no longer replace a built-in Python file" in output
    assert (user.directory / name).read_text() == "# edited copy"
    (user.directory / name).unlink()


def test_script_named_analysis_can_call_power(user):
    script = """
import gardenpath

print(gardenpath.power("starter", 8, effect=30, simulations=100).height)
"""
    write_file(user.directory, "analysis.py", script)
    assert user.run("python analysis.py") == "1"
