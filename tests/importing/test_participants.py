"""Participant matching, variables and the removal of identifiers. Every id is synthetic."""

import subprocess
from pathlib import Path

import duckdb
import pytest

from gardenpath.studies.relations import build_study_relations
from synthetic_trials import ITEMS, READING_COLUMNS, TIMES, build_word_rows

VIEW_PATH = next(Path(__file__).parents[2].joinpath("sql").rglob("trial_variables.sql"))
OPEN_QUESTION_ITEMS = "item,condition,sentence,question,answer\n1,a,Ann *ran*.,Who ran?,Ann\n"


def select_item_rows(item):
    return [row for row in build_word_rows() if row["item"] == item]


def format_correct_answers(*names):
    return "subject,item,condition,correct\n" + "".join(
        f"{name},{item},amb,1\n" for name in names for item in "12"
    )


def count_participants(importer, table):
    return importer.study.tables[table]["participant"].n_unique()


def test_second_session_matches_participants_and_continues_trial_order(importer):
    importer(ITEMS, select_item_rows("2"))
    importer(select_item_rows("1"))
    assert sorted(importer.get_rows("readings", *READING_COLUMNS)) == sorted(TIMES)
    assert importer.get_rows("trials", "item", "trial") == [("2", 1), ("2", 1), ("1", 2), ("1", 2)]


def test_second_session_without_key_requires_first_session(importer):
    importer(ITEMS, select_item_rows("2"))
    importer.delete_key()
    importer.assert_rejects("add their earlier files", select_item_rows("1"))
    importer(select_item_rows("2"), select_item_rows("1"))
    assert sorted(importer.get_rows("readings", *READING_COLUMNS)) == sorted(TIMES)


def test_new_ids_with_identical_answers_are_new_participants(importer):
    importer(ITEMS, format_correct_answers("ann", "bob"))
    importer(format_correct_answers("eve", "fay"))
    assert count_participants(importer, "answers") == 4
    importer.delete_key()
    importer.assert_rejects("--people same or --people new", format_correct_answers("gus"))
    importer(format_correct_answers("ann", "bob", "eve", "fay", "gus"))
    assert count_participants(importer, "answers") == 5


def test_longer_download_without_key_duplicates_no_participant(importer):
    importer(ITEMS, build_word_rows()[:10])
    importer.delete_key()
    importer(build_word_rows())
    assert importer.get_rows("readings", *READING_COLUMNS) == TIMES


def test_stale_key_entry_is_ignored(importer):
    importer(ITEMS, build_word_rows()[:10])
    key = (importer.root / ".participant-keys" / "mine.json").read_bytes()
    (importer.data_directory / "mine").rename(importer.root / "discarded")
    # A colleague's study, in which another participant is number 1.
    importer(ITEMS, build_word_rows()[10:])
    (importer.root / ".participant-keys" / "mine.json").write_bytes(key)
    importer(build_word_rows()[:10], people="same")
    assert count_participants(importer, "readings") == 2


@pytest.mark.parametrize("is_single_import", [True, False])
def test_id_reused_in_two_lists_is_two_participants(importer, is_single_import):
    lists = [build_word_rows(subject=lambda row: 1)[start : start + 10] for start in (0, 10)]
    for files in [lists] if is_single_import else [lists[:1], lists[1:]]:
        importer(ITEMS, *files)
    assert importer.get_rows("readings", *READING_COLUMNS) == TIMES
    assert "count as other people" in importer.summary.warnings[0]
    importer(lists[1])
    assert not importer.summary.added


def test_same_ids_with_different_times_require_option(importer):
    importer(ITEMS, build_word_rows())
    later = build_word_rows(rt=lambda row: row["rt"] + 7)
    importer.assert_rejects("--replace .*--people new", later)
    importer(later, people="new")
    assert count_participants(importer, "readings") == 4


def test_variables_are_stored_at_their_level(importer):
    rows = build_word_rows(
        group=lambda row: f"L{row['subject']}",
        bias=lambda row: f"0,{row['item']}5",
        noise=lambda row: "loud" if (row["subject"], row["item"]) == (1, "1") else "",
        Trial=lambda row: 10 * int(row["item"]),
    )
    items = [
        {"item": item, "condition": condition, "sentence": sentence, "cloze": n}
        for n, (item, condition, sentence) in enumerate(
            importer(ITEMS).tables["sentences"].select("item", "condition", "sentence").rows()
        )
    ]
    study = importer(
        [item | {"critical_word": 5} for item in items],
        rows,
        keep=["bias", "noise", "cloze"],
        factors=["group"],
    )
    assert list(study.settings.factors) == ["ambiguity"]
    relations = build_study_relations([study])
    assert relations["variables"].drop("study").rows() == [
        ("bias", "item", None, "2", None, "0.25", 0.25),
        ("bias", "item", None, "1", None, "0.15", 0.15),
        ("noise", "trial", 1, "1", 1, "loud", None),
        ("group", "participant", 1, None, None, "L1", None),
        ("group", "participant", 2, None, None, "L2", None),
        *(("cloze", "sentence", None, "1122"[n], n + 1, str(n), n) for n in range(4)),
    ]
    assert relations["trial_order"].drop("study").rows() == [(1, 4, 20), (1, 1, 10), (2, 2, 10), (2, 3, 20)]
    with duckdb.connect() as db:
        for name in ("sentences", "trial_order", "variables"):
            db.register(name, relations[name].to_arrow())
        values = db.sql(
            f"FROM ({VIEW_PATH.read_text()}) SELECT variable, list(value ORDER BY participant, sentence_id) "
            "GROUP BY 1"
        )
        assert dict(values.fetchall()) == {
            "bias": ["0.15", "0.25"] * 2,
            "noise": ["loud"],
            "group": ["L1", "L1", "L2", "L2"],
            "cloze": ["0", "3", "1", "2"],
        }
    importer.assert_rejects(
        "needs --predictor", build_word_rows(length=lambda row: len(row["word"])), keep=["length"]
    )


def test_rows_sorted_by_item_give_no_trial_order(importer):
    study = importer(ITEMS, sorted(build_word_rows(), key=lambda row: (row["subject"], row["item"])))
    assert build_study_relations([study])["trial_order"]["trial"].to_list() == [None] * 4
    assert study.tables["trials"].is_empty()


def test_norm_and_participant_tables_import_separately(importer):
    importer(ITEMS, build_word_rows())
    importer("item,verb bias,frequency\n1,0.2,7\n2,0.9,8\n3,0.5,9\n")
    participants = "subject,age,e-mail,full name\n2,31,a@example.org,Made Up\n1,25,b@example.org,Invented\n"
    importer(participants, keep=["age"])
    assert importer.get_rows("variables", "variable", "participant", "item", "value") == [
        ("verb_bias", None, "1", "0.2"),
        ("verb_bias", None, "2", "0.9"),
        ("frequency_value", None, "1", "7"),
        ("frequency_value", None, "2", "8"),
        ("age", 2, None, "31"),
        ("age", 1, None, "25"),
    ]
    importer.assert_rejects("never stored", "subject,e-mail\n1,a@example.org\n", keep=["e-mail"])


@pytest.mark.parametrize("keep", [[], ["block"], ["age"]])
def test_participant_columns_are_stored_only_with_keep_option(importer, keep):
    participants = (
        "subject,age,Matrikelnummer,Latitude,Credit to\n1,25,7734120,52.2053,\n2,31,7734131,52.2153,Qx Zy\n"
    )
    importer(ITEMS, build_word_rows(block=lambda row: row["item"]), participants, keep=keep)
    assert {name for (name,) in importer.get_rows("variables", "variable")} == set(keep)
    assert not [value for value in ("7734120", "52.2053", "Qx Zy") if value in importer.read_stored_text()]
    assert ("name those that your analysis needs with --keep" in str(importer.summary)) == (keep != ["age"])


def test_addresses_and_ids_are_redacted_in_answers_keys_and_variables(importer):
    importer(
        OPEN_QUESTION_ITEMS,
        "subject,item,condition,question,response,correct,note\n"
        "ann,1,a,Who ran?,Ann,1,fine\n"
        "XK-2041,1,a,Who ran?,I am xk-2041,0,write to made.up@example.org\n"
        "zq9,1,a,Why?,pay 5fabc0de0000000000000003,1,ask ZQ9\n",
        keep=["note"],
    )
    assert importer.get_rows("answers", "answer") == [("Ann",), ("I am [redacted]",), ("pay [redacted]",)]
    assert importer.get_rows("variables", "value") == [
        ("fine",),
        ("write to [redacted]",),
        ("ask [redacted]",),
    ]
    stored = importer.read_stored_text() + (importer.root / ".participant-keys" / "mine.json").read_text()
    assert not [
        identifier for identifier in ("xk-", "example.org", "5fabc0de", "zq9") if identifier in stored.lower()
    ]


def test_raw_files_and_key_are_excluded_from_git(importer):
    def run_git(*arguments):
        return subprocess.run(
            ["git", *arguments], cwd=importer.root, capture_output=True, text=True, check=True
        ).stdout

    run_git("init")
    trials = "subject,item,condition,response\n{},1,a,Ann\n"
    tracked = importer.write_file(("old.csv", trials.format("bo")))
    run_git("add", ".")
    importer(("items.csv", OPEN_QUESTION_ITEMS), tracked, ("new [1].csv", trials.format("cy")))
    run_git("add", ".")
    assert {name for name in run_git("ls-files").splitlines() if not name.startswith("data/")} == {
        "items.csv",
        "old.csv",
    }
    assert ["git already tracks old.csv" in line for line in importer.summary.warnings] == [True]
    shared_path = importer.write_file(("data/raw.csv", trials.format("di")))
    importer.assert_rejects("move it out first", shared_path)
