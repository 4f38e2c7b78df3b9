"""The summary of an import, and the options that apply to every format. All data are synthetic."""

import polars as pl
import pytest

from gardenpath.importing import add
from synthetic_trials import ITEMS, READING_COLUMNS, TIMES, TRIALS, build_word_rows


def test_dry_run_reports_every_column_and_row_and_writes_nothing(importer):
    rows = build_word_rows(age=lambda row: 30, rt=lambda row: row["rt"] * (row["position"] > 1))
    summary = str(
        add(
            [importer.write_file(ITEMS), importer.write_file(rows)],
            "mine",
            importer.data_directory,
            dry_run=True,
        )
    )
    assert "participant = subject; item; condition; word_index = position; word; value = rt" in summary
    assert "columns left out (--keep A,B keeps them): age" in summary
    assert "16 readings" in summary and "left out 4 rows without a positive time" in summary
    assert sorted(path.name for path in importer.root.iterdir()) == ["file1.csv", "file2.csv"]


def test_where_compares_numbers_as_numbers_in_the_files_that_have_its_columns(importer):
    rows = build_word_rows(**{"Trial Type": lambda row: "spr" if row["subject"] == 1 else "maze"})
    importer.assert_rejects("--where applies to no file", ITEMS, rows, where="task = 'spr'")
    importer.assert_rejects("no row of", ITEMS, rows, where="rt > 1000")
    importer.assert_rejects("--where", ITEMS, rows, where="rt >")
    importer(ITEMS, rows, where="""trial_type = 'spr' AND "Trial Type" LIKE 's%' AND rt > 99""")
    assert importer.get_rows("readings", *READING_COLUMNS) == TIMES[:10]
    assert "left out 10 rows by --where" in str(importer.summary)


@pytest.mark.parametrize(("unit", "per_ms"), [("s", 0.001), ("us", 1000)])
def test_other_units_require_unit_option(importer, unit, per_ms):
    rows = build_word_rows(rt=lambda row: row["rt"] * per_ms)
    importer.assert_rejects(f"--unit {unit}", ITEMS, rows)
    # The second participant's machine wrote milliseconds.
    importer(ITEMS, rows[:10], [row | {"rt": float(row["rt"])} for row in build_word_rows()[10:]], unit=unit)
    assert importer.get_rows("readings", *READING_COLUMNS) == TIMES


def test_participant_from_file_with_column_per_measure(importer):
    rows = (
        pl.DataFrame(build_word_rows(b=lambda row: row["rt"] + 50))
        .rename({"rt": "a"})
        .drop("subject")
        .to_dicts()
    )
    columns = {"gaze": "a", "go_past": "b"}
    importer.assert_rejects("--participant-from-file", ITEMS, rows[:10], rows[10:], columns=columns)
    readings = importer(ITEMS, rows[:10], rows[10:], columns=columns, participant_from_file=True).tables[
        "readings"
    ]
    assert readings.filter(measure="gaze").select(READING_COLUMNS).rows() == TIMES
    assert readings.filter(measure="go_past")["value"].to_list() == [row[-1] + 50 for row in TIMES]


@pytest.mark.parametrize(("codes", "answers"), [("ce", {}), ("12", {"1": "correct", "2": "wrong"})])
def test_score_codes_are_decoded(importer, codes, answers):
    rows = build_word_rows(correct=lambda row: codes[row["subject"] - 1])
    if answers:
        importer.assert_rejects("correct contains 1, 2; .*--answers", ITEMS, rows)
    importer(ITEMS, rows, answers=answers)
    assert importer.get_rows("answers", "recorded_correct") == [(True,), (True,), (False,), (False,)]


def test_undecoded_key_presses_are_rejected(importer):
    importer.assert_rejects(
        "--answers F=Yes", ITEMS, build_word_rows(response=lambda row: "fj"[row["subject"] - 1])
    )


@pytest.mark.parametrize(("position", "word"), [(6, "Was it noisy?"), (6, ""), ("?", "Y"), ("NA", "")])
def test_question_row_among_readings_is_an_answer(importer, position, word):
    rows = []
    for row in build_word_rows(correct=lambda row: "NA", position=lambda row: str(row["position"])):
        rows.append(row)
        if row["position"] == "5":
            rows.append(row | {"position": str(position), "word": word, "correct": str(row["subject"] - 1)})
    importer(ITEMS, rows)
    assert importer.get_rows("readings", *READING_COLUMNS) == TIMES
    assert importer.get_rows("answers", "recorded_correct") == [(False,), (False,), (True,), (True,)]


def test_possible_off_by_one_positions_cause_warning(importer):
    rows = [
        row
        for row in build_word_rows(position=lambda row: row["position"] - 1, word=lambda row: "")
        if row["position"]
    ]
    importer(ITEMS, rows)
    assert "--count-from 0" in importer.summary.warnings[0]
    (importer.data_directory / "mine").rename(importer.root / "first")
    importer(ITEMS, rows, count_from=0)
    assert importer.get_rows("readings", *READING_COLUMNS) == [row for row in TIMES if row[3] > 1]


def test_typo_in_displayed_word_requires_other_wording_option(importer):
    rows = build_word_rows(word=lambda row: row["word"].replace("bread", "braed"))
    importer.assert_rejects("'braed' was read.*--other-wording same", ITEMS, rows)
    importer(ITEMS, rows, other_wording="same")
    assert importer.get_rows("readings", *READING_COLUMNS) == TIMES


@pytest.mark.parametrize("items", [[], ["\n".join(line.rsplit(",", 3)[0] for line in ITEMS.splitlines())]])
def test_word_readings_supply_sentence_regions(importer, items):
    rows = build_word_rows(region=lambda row: ["start", "start", "verb", "end", "end"][row["position"] - 1])
    importer(*items, rows, critical_region="end")
    assert importer.get_rows("readings", *READING_COLUMNS) == TIMES
    assert ("While Ida|baked|bread burned.", 3) in importer.get_rows(
        "sentences", "sentence", "critical_region"
    )


def test_named_regions_are_aligned_at_critical_region(importer):
    items = "item,condition,sentence\n1,a,While Ida|baked|*the bread*|burned|there.\n"
    importer(items, "subject,item,condition,region,rt\ns,1,a,critical,400\ns,1,a,spillover,410\n")
    assert importer.get_rows("readings", "region", "value") == [(3, 400), (4, 410)]
    importer.assert_rejects(
        "positions are ambiguous", "subject,item,condition,region,rt\nt,1,a,verb,400\nt,1,a,end,410\n"
    )
    importer("subject,item,condition,rt\nu,1,a,450\n", columns={"region": "critical"})
    assert importer.get_rows("readings", "region", "value")[-1] == (3, 450)


def test_items_can_be_added_after_textless_trials(importer):
    study = importer(build_word_rows(word=lambda row: ""), critical_word=5)
    assert importer.get_rows("readings", *READING_COLUMNS) == TIMES
    assert set(importer.get_rows("sentences", "sentence", "text_missing")) == {("_ _ _ _ _", True)}
    assert (study.settings.format, study.settings.measures) == (2, ["surprisal"])
    study = importer(ITEMS)
    assert importer.get_rows("readings", *READING_COLUMNS) == TIMES
    assert study.tables["sentences"]["text_missing"].is_null().all()
    assert "reanalysis" in study.settings.measures


@pytest.mark.parametrize("word", [lambda row: "", lambda row: row["word"]])
def test_rewording_with_stored_readings_is_rejected(importer, word):
    importer(ITEMS, build_word_rows(word=word))
    for new in ["While old Ida baked", "While baked Ida", "While Ida sliced"]:
        importer.assert_rejects(
            "item 1 in condition amb has stored readings", ITEMS.replace("While Ida baked", new), replace=True
        )
    importer(ITEMS.replace("bread", "braed"), replace=True)
    assert importer.get_rows("readings", *READING_COLUMNS) == TIMES


def test_training_block_is_practice_only_with_kind_option(importer):
    rows = build_word_rows(block=lambda row: "training" if row["item"] == "1" else "test")
    assert set(importer(rows).tables["sentences"]["kind"]) == {"experimental"}
    assert "--kind training=practice" in importer.summary.warnings[0]
    (importer.data_directory / "mine").rename(importer.root / "first")
    importer(rows, kinds={"training": "practice"})
    assert set(importer.get_rows("sentences", "item", "kind")) == {("1", "practice"), ("2", "experimental")}


def test_factor_and_norm_columns_are_not_measures_or_ratings(importer):
    rows = build_word_rows(
        GP=lambda row: int(row["condition"] == "amb"), acceptability=lambda row: row["item"] + ".5"
    )
    rows += [row | {"subject": row["subject"] + 2} for row in rows]
    study = importer(rows, keep=["acceptability"])
    assert set(study.tables["readings"]["measure"]) == {"self_paced"} and study.tables["ratings"].is_empty()
    assert importer.get_rows("variables", "item", "value") == [("2", "2.5"), ("1", "1.5")]


def test_file_without_header_is_rejected(importer):
    importer.assert_rejects(
        "has no header row", "".join(f"{n}\tWhile Al baked the bread burned.\tNo\n" for n in range(3))
    )


@pytest.mark.parametrize(
    "sentence", ["老师|看见|*小狗*|跑了。", "Während Jörg aß, *fiel* die Tür plötzlich zu."]
)
def test_non_english_language_is_undetermined(importer, sentence):
    study = importer([{"sentence": sentence}])
    assert (study.settings.language, study.settings.measures) == ("und", ["surprisal"])
    assert "--language" in importer.summary.warnings[0]


@pytest.mark.parametrize("names", [("if", "len_1"), ("歧义", "वाक्य"), ("ambigu\u0308edad", "len")])
def test_factor_names_are_preserved(importer, names):
    rows = [
        {"item": 1, names[0]: a, names[1]: b, "sentence": f"The {a} {b} ran."}
        for a in ("old", "new")
        for b in ("dog", "cat")
    ]
    composed = [name.replace("u\u0308", "ü") for name in names]
    assert list(importer(rows, factors=composed).settings.factors) == composed


@pytest.mark.parametrize("column", ["quest_type", "difficulty"])
def test_question_type_column_is_not_a_factor(importer, column):
    rows = [
        {
            "set_id": item,
            "sent_type": kind,
            "sentence": f"As {item} ate{mark} pie fell.",
            column: level,
            "question": f"{level} {item}?",
            "answer": "No",
        }
        for item in "AB"
        for kind, mark in [("gp", ""), ("comma", ",")]
        for level in ("simple", "tricky")
    ]
    assert importer(rows).settings.factors == {"sent_type": ["gp", "comma"]}
    assert importer.get_rows("questions", "question_type") == [("simple",), ("tricky",)] * len(TRIALS)
