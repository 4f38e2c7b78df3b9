"""Two clones change one study."""

import shutil

import pytest

import gardenpath

SETTINGS = "data/pilot/study.yaml"


def create_conflict(author, colleague, author_ids, colleague_ids):
    """Add participants in both clones, and leave the colleague's pull in conflict."""
    author.add("pilot", *author_ids)
    author.publish()
    colleague.add("pilot", *colleague_ids)
    colleague.run()
    colleague.commit()
    colleague.pull()


def replace_text(clone, path, old, new):
    text = (clone.root / path).read_text()
    assert old in text
    (clone.root / path).write_text(text.replace(old, new))


@pytest.mark.parametrize("side", [None, "--ours", "--theirs"])
def test_run_stops_and_merge_keeps_both_sides_participants(author, colleague, side, capsys):
    create_conflict(author, colleague, [3, 4, 5], [6, 7])
    if side:
        colleague.run_git("checkout", side, "data.dvc")
        colleague.commit()
    expected_message = (
        r"pilot.* 2 participants \(3-4\).* 3 participants \(3-5\).*`gardenpath merge` keeps both"
    )
    with pytest.raises(gardenpath.GardenpathError, match=expected_message):
        colleague.run()
    assert colleague.read_participants("pilot") == {1: 1, 2: 2, 3: 6, 4: 7}

    assert gardenpath.merge(colleague.root) == ["pilot"]
    assert "participant 3 is now 6, 4 is now 7" in capsys.readouterr().err
    colleague.publish()
    author.pull()
    author.run()
    expected = {number: number for number in range(1, 8)}
    assert author.read_participants("pilot") == colleague.read_participants("pilot") == expected
    assert author.get_status() == [] and gardenpath.merge(author.root) == []


def test_dvc_repro_with_a_conflict_leaves_the_committed_pointer(author, colleague):
    author.add("pilot", 3)
    author.publish()
    colleague.add("pilot", 4)
    colleague.pull()
    with pytest.raises(gardenpath.GardenpathError, match="changed in two ways"):
        colleague.repro()
    assert colleague.get_status() == [] and colleague.read_participants("pilot")[3] == 4


def test_participant_key_follows_renumbering(author, colleague, tmp_path):
    create_conflict(author, colleague, [3], [4])
    gardenpath.merge(colleague.root)
    (tmp_path / "ages.csv").write_text("participant,age\nparticipant-000004,44\n")
    gardenpath.add(tmp_path / "ages.csv", "pilot", repo=colleague.root, keep=["age"])
    assert (colleague.root / "data/pilot/variables.csv").read_text().splitlines()[1:] == ["age,4,44"]


def test_participant_whom_both_imported_counts_once(author, colleague):
    create_conflict(author, colleague, [3, 4], [5, 4])
    gardenpath.merge(colleague.root)
    assert sorted(colleague.read_participants("pilot").values()) == [1, 2, 3, 4, 5]


def test_merge_that_equals_one_side_counts_as_resolved_in_other_clones(author, colleague):
    create_conflict(author, colleague, [3, 4], [3])
    gardenpath.merge(colleague.root)
    colleague.publish()
    author.pull()
    author.run()
    assert author.read_participants("pilot") == {1: 1, 2: 2, 3: 3, 4: 4}


def test_edits_to_different_rows_and_settings_are_merged(author, colleague):
    replace_text(author, "data/pilot/sentences.csv", "cat slept badly", "cat slept poorly")
    replace_text(author, SETTINGS, "format:", "# the author's comment\nformat:")
    author.publish()
    replace_text(colleague, "data/pilot/sentences.csv", "dog slept badly", "dog slept lightly")
    colleague.append_text(SETTINGS, "title: Pilot\n")
    colleague.pull()
    gardenpath.merge(colleague.root)
    sentences, settings = (
        (colleague.root / path).read_text() for path in ("data/pilot/sentences.csv", SETTINGS)
    )
    assert "cat slept poorly" in sentences and "dog slept lightly" in sentences
    assert "# the author's comment" in settings and "title: Pilot" in settings


@pytest.mark.parametrize(
    ("path", "old", "replacements", "reason"),
    [
        ("sentences.csv", "cat slept badly", ["cat slept poorly", "cat slept lightly"], "the row (1, b)"),
        ("study.yaml", "format:", ["title: A\nformat:", "title: B\nformat:"], "same lines of study.yaml"),
        ("readings.csv", "self_paced,1,1,a,1,", ["gaze,1,1,a,1,", "total,1,1,a,1,"], "participant 1"),
    ],
)
def test_incompatible_changes_become_two_studies(author, colleague, capsys, path, old, replacements, reason):
    for clone, new in zip((author, colleague), replacements, strict=True):
        replace_text(clone, f"data/pilot/{path}", old, new)
    author.publish()
    colleague.pull()
    gardenpath.merge(colleague.root)
    assert reason in capsys.readouterr().err
    colleague.run()
    for study, new in zip(("pilot", "pilot-2"), replacements, strict=True):
        assert new in (colleague.root / "data" / study / path).read_text()


def test_excluded_participant_is_not_renumbered(author, colleague, capsys):
    author.add("pilot", 3)
    author.publish()
    colleague.add("pilot", 4)
    colleague.append_text(SETTINGS, "analysis:\n  exclusions: {participants: [3]}\n")
    colleague.pull()
    gardenpath.merge(colleague.root)
    assert "the plan excludes participant 3" in capsys.readouterr().err
    assert [colleague.read_participants(study)[3] for study in ("pilot", "pilot-2")] == [3, 4]


def test_separate_keeps_compatible_versions_apart(author, colleague):
    create_conflict(author, colleague, [3], [4])
    gardenpath.merge(colleague.root, separate=True)
    assert [colleague.read_participants(study)[3] for study in ("pilot", "pilot-2")] == [3, 4]


def test_changed_study_survives_its_removal_in_another_clone(author, colleague):
    author.add("other", 3)
    shutil.rmtree(author.root / "data/pilot")
    author.publish()
    colleague.add("pilot", 4)
    colleague.pull()
    with pytest.raises(gardenpath.GardenpathError, match="The other has no such study"):
        colleague.run()
    gardenpath.merge(colleague.root)
    assert sorted(colleague.count_participants()) == [("other", 3), ("pilot", 1), ("pilot", 2), ("pilot", 4)]
