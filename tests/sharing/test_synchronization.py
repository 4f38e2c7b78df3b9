"""data/ follows git, and keeps every local change."""

import os
import shutil

import pytest

import gardenpath
from gardenpath import layout
from gardenpath.repo.data import synchronize_data

SETTINGS = "data/pilot/study.yaml"


def publish_study(clone, study, participant_id):
    clone.add(study, participant_id)
    clone.publish()


@pytest.mark.parametrize("has_state", [True, False])
@pytest.mark.parametrize("command", ["run", "repro"])
def test_pulled_study_is_restored_and_git_stays_clean(author, colleague, command, has_state):
    publish_study(author, "from_author", 3)
    if not has_state:
        shutil.rmtree(colleague.root / layout.LOCAL_STATE)
    colleague.pull()
    getattr(colleague, command)()
    assert colleague.list_studies() == ["from_author", "pilot"]
    assert colleague.get_status() == []


@pytest.mark.parametrize("strategy", ["--no-rebase", "--rebase"])
@pytest.mark.parametrize(
    "resolution", ["run", "commit markers", "--ours", "--theirs", "--ours, run", "--theirs, run"]
)
def test_different_studies_merge_however_the_conflict_is_resolved(author, colleague, strategy, resolution):
    publish_study(author, "from_author", 3)
    colleague.add("from_colleague", 4)
    colleague.run()
    colleague.commit()
    assert not colleague.pull(strategy)
    if resolution.startswith("--"):
        colleague.run_git("checkout", resolution.partition(",")[0], "data.dvc")
        colleague.run_git("add", "data.dvc")
    if resolution.endswith("run"):
        colleague.run()
        assert colleague.run_git("ls-files", "--unmerged").stdout == ""
    colleague.commit()
    if strategy == "--rebase":
        colleague.run_git("rebase", "--continue")
    colleague.publish()
    author.pull()
    author.run()
    assert author.list_studies() == colleague.list_studies() == ["from_author", "from_colleague", "pilot"]
    assert author.get_status() == []


def test_rebase_of_several_commits_that_keeps_the_local_pointer_is_repaired(author, colleague):
    publish_study(author, "from_author", 3)
    for study in ("first", "second"):
        colleague.add(study, 4)
        colleague.run()
        colleague.commit()
    colleague.run_git("pull", "--rebase", "--strategy-option=theirs", "origin", "main")
    colleague.run()
    assert colleague.list_studies() == ["first", "from_author", "pilot", "second"]


def test_merge_commit_that_took_one_side_is_repaired_in_the_other_clone(author, colleague):
    publish_study(author, "from_author", 3)
    colleague.add("from_colleague", 4)
    colleague.run()
    colleague.run_dvc("push")
    colleague.commit()
    colleague.run_git("pull", "--no-rebase", "--strategy-option=ours", "origin", "main")
    colleague.run_git("push", "origin", "main")
    author.pull()
    author.run()
    assert author.list_studies() == ["from_author", "from_colleague", "pilot"]


@pytest.mark.parametrize("pops_stash", [False, True])
def test_uncommitted_study_survives_stash_and_pull(author, colleague, pops_stash):
    publish_study(author, "from_author", 3)
    colleague.add("uncommitted", 4)
    colleague.run()
    colleague.run_git("stash")
    colleague.pull()
    if pops_stash:
        assert colleague.run_git("stash", "pop", check=False).returncode == 1
    for _ in range(2):
        colleague.run()
        assert colleague.list_studies() == ["from_author", "pilot", "uncommitted"]


def test_uncommitted_study_that_dvc_removed_returns_with_the_stash(author):
    author.add("uncommitted", 3)
    author.run()
    author.run_git("stash")
    author.run_dvc("checkout")
    assert author.list_studies() == ["pilot"]
    author.run_git("stash", "pop")
    author.run()
    assert author.list_studies() == ["pilot", "uncommitted"]


def test_study_of_a_discarded_commit_is_kept(author):
    author.add("discarded", 3)
    author.run()
    author.commit()
    author.run()
    author.run_git("reset", "--hard", "HEAD~")
    author.run()
    assert author.list_studies() == ["discarded", "pilot"]


def test_removal_by_a_colleague_names_the_study_and_keeps_ignored_files(author, colleague, capsys):
    publish_study(author, "other", 3)
    shutil.rmtree(author.root / "data/pilot")
    author.publish()
    (colleague.root / "data/pilot/.DS_Store").write_text("ignored")
    colleague.pull()
    colleague.run()
    assert "Removed data/pilot" in capsys.readouterr().err
    assert [path.name for path in (colleague.root / "data/pilot").iterdir()] == [".DS_Store"]
    assert colleague.get_status() == []


@pytest.mark.parametrize("checkout", [["HEAD~"], ["HEAD~", "--", "data.dvc"]])
def test_data_follows_a_checkout_and_returns(author, checkout):
    publish_study(author, "newer", 3)
    author.run_git("checkout", *checkout)
    for _ in range(2):
        author.run()
        assert author.list_studies() == ["pilot"]
    author.run_git("checkout", "--force", "main")
    author.run()
    assert author.list_studies() == ["newer", "pilot"] and author.get_status() == []


def test_revert_is_not_undone(author):
    publish_study(author, "newer", 3)
    author.run_git("revert", "--no-edit", "HEAD")
    author.run()
    assert author.list_studies() == ["pilot"] and author.get_status() == []


def test_local_study_added_after_dvc_checkout_of_an_old_commit_is_merged(author):
    publish_study(author, "newer", 3)
    author.run_git("checkout", "HEAD~")
    author.run_dvc("checkout")
    shutil.copytree(author.root / "data/pilot", author.root / "data/local")
    author.run_git("checkout", "main")
    author.run()
    assert author.list_studies() == ["local", "newer", "pilot"]


@pytest.mark.parametrize("has_state", [True, False])
@pytest.mark.parametrize("timestamp", [0, 4_000_000_000])
def test_edit_is_kept_whatever_the_timestamps(author, timestamp, has_state):
    for comment in ("# first\n", "# second\n"):
        author.append_text(SETTINGS, comment)
        author.publish()
    if not has_state:
        shutil.rmtree(author.root / layout.LOCAL_STATE)
    author.append_text(SETTINGS, "# uncommitted\n")
    os.utime(author.root / "data.dvc", (timestamp, timestamp))
    author.run()
    assert (author.root / SETTINGS).read_text().endswith("# second\n# uncommitted\n")
    assert author.get_status() == [" M data.dvc"]


def test_edit_after_dvc_pull_is_not_a_conflict(author, colleague):
    author.add("pilot", 3)
    author.publish()
    colleague.pull()
    colleague.run_dvc("pull")
    colleague.append_text(SETTINGS, "# edited\n")
    colleague.run()
    assert (colleague.root / SETTINGS).read_text().endswith("# edited\n")
    assert colleague.read_participants("pilot") == {1: 1, 2: 2, 3: 3}


@pytest.mark.parametrize("command", ["run", "repro"])
def test_deleting_a_committed_study_is_a_local_change(author, command):
    publish_study(author, "newer", 3)
    shutil.rmtree(author.root / "data/newer")
    getattr(author, command)()
    assert author.list_studies() == ["pilot"]


def test_deleted_data_directory_is_restored_with_its_uncommitted_changes(author):
    author.add("uncommitted", 3)
    author.add("pilot", 4)
    author.run()
    expected = author.count_participants()
    shutil.rmtree(author.root / "data")
    author.run()
    assert author.count_participants() == expected


@pytest.mark.parametrize("command", ["run", "repro"])
def test_version_missing_from_the_remote_stops_and_changes_nothing(author, colleague, command):
    author.add("unpushed", 3)
    author.run()
    author.commit()
    author.run_git("push", "origin", "main")
    colleague.pull()
    with pytest.raises(gardenpath.GardenpathError, match="has run `dvc push`") as raised:
        getattr(colleague, command)()
    assert "--force" not in str(raised.value)
    assert colleague.list_studies() == ["pilot"] and colleague.get_status() == []


def test_version_skipped_without_a_remote_is_merged_once_there_is_one(author, colleague):
    publish_study(author, "from_author", 3)
    colleague.pull()
    local_config = colleague.root / ".dvc/config.local"
    local_config.write_text('[core]\n    remote = ""\n')
    colleague.add("from_colleague", 4)
    colleague.run()
    colleague.commit()
    assert colleague.list_studies() == ["from_colleague", "pilot"]
    local_config.unlink()
    colleague.run()
    assert colleague.list_studies() == ["from_author", "from_colleague", "pilot"]


def test_study_is_recovered_after_a_kill_between_two_renames(author):
    backup_directory = author.root / "data/.writing-killed/.backup"
    backup_directory.mkdir(parents=True)
    (author.root / "data/pilot").rename(backup_directory / "pilot")
    synchronize_data(author.root)
    assert author.read_participants("pilot") == {1: 1, 2: 2}
