"""Sharing through the real commands, with the models off. All participants are simulated."""

import shutil
import subprocess

import pytest
import yaml

from end_to_end.conftest import Shell
from sharing.clones import ITEMS, Clone, write_results

PHONE_NUMBER = "07700900123"


@pytest.fixture(scope="module")
def shells(tmp_path_factory):
    """The author's and the colleague's shells. The tests of this module share them, in order."""
    directory = tmp_path_factory.mktemp("sharing")
    (directory / "items.csv").write_text(ITEMS)
    for name, participant_ids in {"first": [1, 2], "second": [3], "third": [4]}.items():
        write_results(directory / f"{name}.csv", participant_ids)
    author, colleague = Shell(directory), Shell(directory)
    author.run("git init --quiet --bare --initial-branch main origin.git; gardenpath init author; cd author")
    (author.directory / "params.yaml").write_text(yaml.safe_dump({"analysis": {"bootstrap_samples": 100}}))
    author.run("""
        rm -r data/starter
        git branch --move main && git remote add origin ../origin.git
        dvc remote add --default lab ../remote
        gardenpath add ../items.csv ../first.csv --study pilot
    """)
    push_repo(author)
    colleague.run("git clone origin.git colleague && cd colleague && gardenpath run")
    return author, colleague


def push_repo(shell):
    shell.run(shell.read_code_blocks("sharing.md")[3] + "git push --set-upstream origin main")


def test_clone_stays_clean_after_a_rebuild_with_other_code(shells):
    _, colleague = shells
    assert colleague.run("git status --porcelain") == ""
    record = colleague.directory / "results/build.json"
    record.write_text(record.read_text().replace('"key": "', '"key": "other'))
    assert "Running stage 'build'" in colleague.run("dvc repro")
    assert colleague.run("git status --porcelain") == ""


def test_deleted_report_makes_the_build_stale(shells):
    _, colleague = shells
    colleague.run("gardenpath stage prepare && test -e results/metrics.json")
    colleague.run("rm results/report.html && gardenpath stage prepare && test ! -e results/metrics.json")


def test_run_resolves_conflicts_and_dvc_repro_restores_the_pulled_study(shells):
    author, colleague = shells
    author.run("gardenpath add ../second.csv --study pilot")
    push_repo(author)
    colleague.run("gardenpath add ../items.csv ../third.csv --study from_colleague && gardenpath run")
    colleague.run("git commit --all --message 'Add a study' && ! git pull --no-rebase")
    assert colleague.run("git diff --name-only --diff-filter U").split() == ["data.dvc", "dvc.lock"]
    push_repo(colleague)
    author.run("git pull && dvc repro")
    expected = [("from_colleague", 4), ("pilot", 1), ("pilot", 2), ("pilot", 3)]
    assert sorted(Clone(author.directory).count_participants()) == expected
    assert "from_colleague" in author.run('gardenpath sql "SELECT study FROM studies"')
    assert author.run("git status --porcelain") == ""


@pytest.mark.slow
def test_documented_purge_removes_a_value_from_every_copy(shells):
    author, colleague = shells
    root = author.directory.parent
    shutil.copy(root / "first.csv", author.directory / "results.csv")
    (author.directory / "participants.csv").write_text(
        f"participant,age,mobile\nparticipant-000001,30,{PHONE_NUMBER}\n"
    )
    author.run("gardenpath add participants.csv --study pilot --keep age,mobile")
    push_repo(author)
    colleague.run("git pull && dvc pull")

    def find_copies():
        search = [
            "grep",
            "--recursive",
            "--files-with-matches",
            PHONE_NUMBER,
            "author",
            "colleague",
            "remote",
        ]
        return subprocess.run(search, cwd=root, capture_output=True, text=True).stdout.split()

    assert {path.partition("/")[0] for path in find_copies()} == {"author", "colleague", "remote"}
    list_variables, add_again, collect_garbage = author.read_code_blocks("sharing.md")[5:]
    assert "pilot,mobile" in author.run(list_variables)
    author.run(add_again)
    push_repo(author)
    author.run(f"yes | {collect_garbage}")
    colleague.run("git pull && gardenpath run && rm -rf results/fits && yes | dvc gc --workspace")
    assert find_copies() == ["author/participants.csv"]
    assert colleague.run(list_variables).split()[1:] == ["pilot,age"]


def test_simultaneous_imports_keep_every_participant(shells):
    author, _ = shells
    for participant_id in range(10, 14):
        write_results(author.directory.parent / f"{participant_id}.csv", [participant_id])
    author.run("for n in 10 11 12 13; do gardenpath add ../items.csv ../$n.csv --study parallel & done; wait")
    assert sorted(Clone(author.directory).read_participants("parallel").values()) == [10, 11, 12, 13]
