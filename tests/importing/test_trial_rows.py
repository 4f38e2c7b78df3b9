"""Tables that have a row for each trial, or that have no column of positions. All data are synthetic."""

import json

import pandas as pd
import pytest
import rdata

from synthetic_trials import ITEMS, READING_COLUMNS, SENTENCES, TIMES, TRIALS, build_word_rows, get_times

KEY = ("subject", "item", "condition")


def build_trial_rows(build_cells):
    """Build a row per trial. `build_cells` returns its other columns from its words and times."""
    return [
        dict(zip(KEY, trial, strict=True)) | build_cells(SENTENCES[trial[1:]].split(), get_times(*trial[:2]))
        for trial in TRIALS
    ]


@pytest.mark.parametrize("name", ["{measure}_{position}", "{position}.{measure}"])
def test_columns_per_measure_and_region_are_unpivoted(importer, name):
    def build_cells(_, times):
        return {
            name.format(measure=measure, position=position): ms + offset_ms
            for measure, offset_ms in {"FFD": 0, "go_past": 50}.items()
            for position, ms in zip(["noun", "verb"], times[3:], strict=True)
        }

    importer(build_trial_rows(build_cells), critical_region="verb")
    assert sorted(
        importer.get_rows("readings", "participant", "item", "measure", "region", "value")
    ) == sorted(
        (participant, item, measure, word - 3, ms + offset_ms)
        for participant, item, _, word, ms in TIMES
        for measure, offset_ms in {"first_fixation": 0, "go_past": 50}.items()
        if word > 3
    )


def test_text_columns_beside_time_columns_keep_region_numbers(importer):
    def build_cells(words, times):
        padded = list(enumerate(zip(["", *words, "?"], ["", *times, 0], strict=True), 1))
        return {f"S{n}.RT": str(ms) for n, (_, ms) in padded} | {f"w{n}": word for n, (word, _) in padded}

    importer.assert_rejects("has no region 6", [row | {"w6": ""} for row in build_trial_rows(build_cells)])
    importer(build_trial_rows(build_cells), critical_region=6)
    assert ("|While|Ida|baked|bread|burned.", 6) in importer.get_rows(
        "sentences", "sentence", "critical_region"
    )
    assert importer.get_rows("readings", "region", "value") == [(word + 1, ms) for *_, word, ms in TIMES]


@pytest.mark.parametrize("serialize", [json.dumps, repr])
def test_maze_lists_of_words_times_and_scores_are_unnested(importer, serialize):
    rows = build_trial_rows(
        lambda words, times: {
            "words": serialize(words),
            "rt": serialize(times),
            "correct": serialize([1, 1, 0, 1, 1]),
        }
    )
    importer(rows)
    assert importer.get_rows("readings", *READING_COLUMNS) == [row for row in TIMES if row[3] != 3]
    assert set(importer.get_rows("readings", "measure")) == {("maze",)}
    assert importer.study.tables["answers"].is_empty()
    rows[1]["words"] = serialize(["While", "Ida"])
    importer.assert_rejects("row 3: the lists of times and of word values differ", rows)


def test_one_reading_per_trial_requires_position_only_with_sentences(importer):
    rows = build_trial_rows(lambda _, times: {"rt": times[-1]})
    importer.assert_rejects("which word or region", ITEMS, rows)
    importer.assert_rejects("nothing scores", [row | {"response": "F"} for row in rows])
    importer(rows)
    assert importer.get_rows("readings", "value") == [(row[-1],) for row in TIMES if row[3] == 5]
    assert set(importer.get_rows("sentences", "critical_region")) == {(1,)}
    importer.assert_rejects("add the items and the trials together", ITEMS)


def test_items_are_rejected_after_textless_partial_regions(importer):
    items = "item,condition,sentence,critical_region\n1,a,Al|saw|it|fall|down.,4\n"
    importer("subject,item,condition,region,rt\n1,1,a,critical,400\n1,1,a,spillover,300\n")
    importer.assert_rejects("add the items and the trials together", items, replace=True)


def test_the_time_of_an_answer_is_not_a_second_measure(importer):
    answers = build_trial_rows(lambda *_: {"duration": 2500, "correct": 1})
    importer(
        build_trial_rows(lambda _, times: {"N1": times[-1]}),
        answers,
        columns={"gaze": "N1", "region": "critical"},
    )
    assert set(importer.get_rows("readings", "measure")) == {("gaze",)}
    assert len(importer.get_rows("answers", "item")) == 4


def test_long_times_in_seconds_are_converted(importer):
    importer(ITEMS, build_trial_rows(lambda *_: {"rt": 43.5}), columns={"region": "1"}, unit="s")
    assert set(importer.get_rows("readings", "region", "value")) == {(1, 43_500)}


@pytest.mark.parametrize("is_sorted_by_region", [True, False])
def test_regions_sorted_by_name_require_regions_option(importer, is_sorted_by_region):
    names = ["subject", "verb", "object"]
    rows = [
        dict(zip(KEY, trial, strict=True)) | {"region": name, "rt": 300 + position}
        for trial in TRIALS
        for position, name in sorted(enumerate(names, 1), key=lambda region: region[1])
    ]
    rows.sort(key=lambda row: row["region"] == "subject" if is_sorted_by_region else 0)
    importer.assert_rejects("don't show the order of the regions", rows)
    importer(rows, regions=names)
    assert set(importer.get_rows("readings", "region", "value")) == {(1, 301), (2, 302), (3, 303)}


def test_number_in_region_name_is_not_a_position(importer):
    sentence = "The new*graduate*school*opened*today."
    rows = [
        dict(zip(KEY, TRIALS[0], strict=True)) | {"sentence": sentence, "region": f"n{n}", "gaze": 300 + n}
        for n in (1, 2)
    ]
    importer.assert_rejects("several .; pass --region-mark", rows)
    importer.assert_rejects("positions are ambiguous", rows, region_mark="*")
    importer(rows, region_mark="*", columns={"region": "region[2]::INTEGER + 1"})
    assert importer.get_rows("readings", "region", "value") == [(2, 301), (3, 302)]


def test_untagged_words_keep_their_times(importer):
    rows = build_word_rows(region=lambda row: {4: "noun", 5: "crit"}.get(row["position"], "NA"))
    importer([{key: value for key, value in row.items() if key != "position"} for row in rows])
    assert importer.get_rows("readings", *READING_COLUMNS) == TIMES
    assert set(importer.get_rows("sentences", "critical_word")) == {(5,)}


def test_many_repeated_trials_require_repeats_option(importer):
    rows = [
        {"subject": participant, "item": n % 2, "condition": "a", "trial": n, "rating": n}
        for participant in range(6)
        for n in range(8)
    ]
    importer.assert_rejects("75% of the ratings are such repeats", rows)
    importer(rows, repeats="first")
    assert importer.get_rows("ratings", "rating") == [(0,), (1,)] * 6


def test_scale_labels_are_decoded_and_two_labels_are_a_binary_choice(importer):
    rows = build_trial_rows(lambda words, _: {"rating": "good" if "," in words[2] else "bad"})
    importer(rows)
    assert importer.get_rows("ratings", "scale", "rating") == [("chose_good", n) for n in (1, 0, 1, 0)]
    rows[0]["rating"] = "fair"
    importer.assert_rejects("'fair', not a number; specify what each label means", rows)
    importer(rows, answers={"bad": "1", "fair": "2", "good": "3"})
    assert importer.get_rows("ratings", "scale", "rating")[4:] == [("rating", n) for n in (2, 1, 3, 1)]


def test_unscored_response_is_dropped(importer):
    header = "subject,item,condition,response,correct\n"
    importer(ITEMS, header + "1,1,amb,No,1\n2,1,amb,timeout,NA\n3,1,amb,Yes,0\n")
    assert importer.get_rows("answers", "answer", "recorded_correct") == [("No", True), ("Yes", False)]
    assert "left out 1 responses that the file leaves unscored" in str(importer.summary)


def test_numeric_kind_label_applies_to_condition_and_not_item(importer):
    importer("item,cond,sentence\n7,1,Otters swim.\n1,7,Try this.\n", kinds={"7": "practice"})
    assert importer.get_rows("sentences", "sentence", "kind") == [
        ("Otters swim.", "experimental"),
        ("Try this.", "practice"),
    ]


def test_separated_wordings_are_grouped_by_similarity(importer):
    wordings = [("full", "The cook said that it burned."), ("short", "A pilot knew we landed.")] * 2
    wordings += [("short", "The cook said it burned."), ("full", "A pilot knew that we landed.")]
    rows = [
        {"subject": n, "item": 1, "condition": condition, "sentence": text, "rating": 3}
        for n, (condition, text) in enumerate(wordings)
    ]
    importer(rows, other_wording="separate")
    assert {(item, text.split()[1]) for item, text in importer.get_rows("sentences", "item", "sentence")} == {
        ("1", "cook"),
        ("1-2", "pilot"),
    }


def test_sheet_option_selects_table_of_r_workspace(importer):
    path, trials = importer.root / "lab.RData", pd.DataFrame(build_word_rows(), dtype="string[python]")
    rdata.write_rda(path, {"note": "synthetic", "trials": trials, "trimmed": trials[:5]})
    importer.assert_rejects(r"--sheet NAME \(found: trials, trimmed\)", ITEMS, path)
    importer(ITEMS, path, sheets=["trials"])
    assert importer.get_rows("readings", *READING_COLUMNS) == TIMES


def test_linger_ratings_and_joined_words_are_parsed(importer):
    items = "# rate 1 a\nSome_owls are_birds.\n\n# rate 1 b\nAll_owls are_birds.\n"
    importer(("items", items), ("1.dat", "1 rate 1 a % 6 {} 900\n1 rate 1 a !GRID 2 4 700\n"))
    assert importer.get_rows("sentences", "sentence") == [("Some owls|are birds.",), ("All owls|are birds.",)]
    assert importer.get_rows("ratings", "condition", "rating") == [("a", 6)]
    assert "left out 1 rows of other tasks" in str(importer.summary)
