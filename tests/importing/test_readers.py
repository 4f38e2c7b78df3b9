"""The same synthetic trials, as each program would write them."""

import json
import shutil

import polars as pl
import pytest

from importing.ibex_format import DASHED_COLUMNS, FIXED_COLUMNS, QUESTION_COLUMNS, format_column_comments
from simulated_readers import PENN_COLUMNS
from synthetic_trials import (
    ITEMS,
    ORDER,
    READING_COLUMNS,
    SENTENCES,
    TIMES,
    TRIALS,
    WORDS,
    build_word_rows,
    get_times,
)

ANSWER_COLUMNS = ("participant", "item", "answer", "recorded_correct")


def format_line(participant, *cells, delay_s=0):
    cells = [1700000000 + participant + delay_s, f"{participant:032x}", *cells]
    return ",".join(str(cell).replace(",", "%2C") for cell in cells) + "\n"


def list_dashed_rows(participant, get_labels=lambda item, condition: (condition, item)):
    """List a participant's DashedSentence rows. `get_labels` returns a trial's label and group."""
    return [
        [
            "DashedSentence",
            item,
            0,
            *get_labels(item, condition),
            n,
            word,
            ms,
            False,
            SENTENCES[item, condition],
        ]
        for row_participant, item, condition, n, word, ms in WORDS
        if row_participant == participant
    ]


def format_classic_results(participants=(1, 2), delay_s=0, **options):
    return format_column_comments([*FIXED_COLUMNS, *DASHED_COLUMNS]) + "".join(
        format_line(participant, *row, delay_s=delay_s)
        for participant in participants
        for row in list_dashed_rows(participant, **options)
    )


def format_raw_results():
    text = "#\n# Synthetic results.\n#"
    for participant in (1, 2):
        rows = list_dashed_rows(participant, lambda item, condition: (condition, int(item)))
        cells = [list(enumerate(row)) for row in rows]
        # Two participants at one computer share the id.
        text += "\n" + json.dumps([False, 1, FIXED_COLUMNS[2:] + DASHED_COLUMNS, cells, "browser", False])
    return text


def format_penn_results(list_events):
    """Format PCIbex results. `list_events` returns a trial's rows, from element type to event time."""
    return format_column_comments([*PENN_COLUMNS, "item", "condition", "Comments"]) + "".join(
        format_line(
            participant, "PennController", item, 0, "trial", "NULL", *element, item, condition, "NULL"
        )
        for participant, item, condition in TRIALS
        for element in list_events(participant, item)
    )


def format_key_presses(get_name):
    return format_penn_results(
        lambda participant, item: [
            ("Key", get_name(n), "PressedKey", " ", 10**12 + sum(get_times(participant, item)[:n]))
            for n in range(6)
        ]
    )


def format_jspsych_words(**columns):
    rows = [{"trial_type": "survey-html-form", "rt": 5000, "response": '{"age":"30"}', "subject": 1}]
    for participant, item, condition in TRIALS:
        words = SENTENCES[item, condition].split()
        trial = {"subject": participant, "item": item, "condition": condition}
        trial["trial_type"] = "html-keyboard-response"
        for n, ms in enumerate([900, *get_times(participant, item)]):
            screen_text = " ".join(
                word if position == n else "_" * len(word) for position, word in enumerate(words, 1)
            )
            rows.append(
                trial
                | {"rt": ms, "response": " ", "stimulus": f"<p>{screen_text}</p>"}
                | {key: get_value(n) for key, get_value in columns.items()}
            )
        rows.append(
            trial | {"rt": 1500, "response": "f", "stimulus": "<p>Was it noisy?</p>", "correct": item == "2"}
        )
    return json.dumps([row | {"trial_index": n} for n, row in enumerate(rows)])


def build_trial_rows(build_cells):
    return [
        {"subject": participant, "item": item, "condition": condition}
        | build_cells(get_times(participant, item))
        for participant, item, condition in TRIALS
    ]


def build_jspsych_sentence_file(build_cells):
    rows = [{"trial_type": "instructions", "rt": 9000}]
    for trial, (_, item, condition) in zip(build_trial_rows(build_cells), TRIALS, strict=True):
        rows.append(trial | {"trial_type": "spr", "stimulus": SENTENCES[item, condition]})
        rows.append({"trial_type": "button", "rt": 1500, "stimulus": "Was it noisy?", "correct": True})
    return "data.json", json.dumps([row | {"trial_index": n} for n, row in enumerate(rows)])


def build_psychopy_loop_rows():
    """Build a row per word for the inner loop, and a row per question for the outer loop."""
    rows = []
    for participant, item, condition, n, word, ms in WORDS:
        trial = {"participant": participant, "item": item, "condition": condition, "word": ""}
        trial |= {"next.keys": "", "next.rt": None, "reply.keys": "", "reply.rt": None}
        rows.append(trial | {"word": word, "next.keys": "space", "next.rt": ms / 1000})
        if n == 5:
            rows.append(trial | {"reply.keys": "y", "reply.rt": 1.5})
    return rows


def build_linger_file(participant):
    text = ""
    for _, item, condition, n, word, ms in (row for row in WORDS if row[0] == participant):
        text += f"{participant} gp {item} {condition} {n - 1} {word} {'crit' if n == 5 else '-'} {ms}\n"
        if n == 5:
            text += f"{participant} gp {item} {condition} ? Y {int(item) - 1} 1500\n"
    return f"{participant}.dat", text


LINGER_ITEMS = "".join(
    f"# gp {item} {condition}\n{text}@crit\n? Was it noisy? {'NY'[int(item) - 1]}\n\n"
    for (item, condition), text in SENTENCES.items()
)
LOGS = {
    "classic Ibex": [format_classic_results()],
    "two results files that overlap": [format_classic_results([1]), format_classic_results()],
    "a resent submission": [
        format_classic_results([1]) + format_classic_results([1], delay_s=60) + format_classic_results([2])
    ],
    "results saved by a spreadsheet": [format_classic_results().replace(",", ";").replace(".\n", ".;;\n")],
    "raw_results": [format_raw_results()],
    "Key elements": [format_key_presses(lambda n: f"r{n}")],
    "one Key element": [format_key_presses(lambda n: "next")],
    "jsPsych": [("data.json", format_jspsych_words())],
    "jsPsych with segments": [("data.json", format_jspsych_words(segment=lambda n: f"s{n}"))],
    "jsPsych with a list": [build_jspsych_sentence_file(lambda times: {"rt": [900, *times]})],
    "jsPsych with a column per word": [
        build_jspsych_sentence_file(lambda times: {f"rt{n}": ms for n, ms in enumerate([*times, -1], 1)})
    ],
    "PsychoPy's loops": [build_psychopy_loop_rows()],
    "Linger": [build_linger_file(1), build_linger_file(2)],
}
TABLES = {
    "a list in a cell": build_trial_rows(lambda times: {"rt": str([900, *times])}),
    "times between bars": build_trial_rows(lambda times: {"rt": "|".join(map(str, times))}),
    "a column per word": build_trial_rows(lambda times: {f"RT{n}": ms for n, ms in enumerate(times, 1)}),
    "PsychoPy's columns": build_trial_rows(
        lambda times: {f"key_{n}.rt": ms / 1000 for n, ms in enumerate(times, 1)}
    ),
    "PsychoPy's list": build_trial_rows(
        lambda times: {"key.rt": str([ms / 1000 for ms in times]), "end.rt": 2}
    ),
    "words without numbers": [
        {key: cell for key, cell in row.items() if key != "position"} for row in build_word_rows()
    ],
    "trials without items": pl.DataFrame(build_word_rows())
    .with_columns(trial=pl.int_range(20) // 5 % 2 + 1)
    .drop("item", "condition")
    .to_dicts(),
    "from 0 without words": build_word_rows(position=lambda row: row["position"] - 1, word=lambda row: ""),
    "from the critical word": build_word_rows(position=lambda row: row["position"] - 5),
}


@pytest.mark.parametrize("name", [*LOGS, *TABLES])
def test_every_format_gives_the_same_times_and_order(importer, name):
    files = LOGS.get(name) or [TABLES[name]]
    importer(ITEMS, *files)
    assert importer.get_rows("readings", *READING_COLUMNS) == TIMES
    assert importer.get_rows("trials", "participant", "item", "condition", "trial") == ORDER
    importer(*files)
    assert not importer.summary.added


@pytest.mark.parametrize(
    "name", [name for name in LOGS if not any(part in name for part in ("Key", "a list", "a column"))]
)
def test_sentences_are_reconstructed_from_trial_words(importer, name):
    study = importer(*LOGS[name], critical_word=5)
    actual = importer.get_rows("sentences", "item", "condition", "sentence", "critical_word")
    assert {(item, condition, text.replace("|", " "), n) for item, condition, text, n in actual} == {
        (*key, text, 5) for key, text in SENTENCES.items()
    }
    assert study.settings.factors == {"ambiguity": ["amb", "unamb"]}


def test_linger_items_have_tags_and_questions(importer):
    importer(
        ("items", LINGER_ITEMS + "# filler 1 -\nOwls hoot.\n"), build_linger_file(1), build_linger_file(2)
    )
    assert importer.get_rows("sentences", "item", "kind", "critical_word")[3:] == [
        ("2", "experimental", 5),
        ("filler-1", "filler", None),
    ]
    assert importer.get_rows("answers", *ANSWER_COLUMNS) == [
        (participant, item, "Yes", item == "2") for participant, item, _ in TRIALS
    ]
    importer.assert_rejects(
        r"several experiments \(gp, rc\)", ("items", LINGER_ITEMS + "# rc 1 a\nOwls hoot.\n")
    )


def test_jspsych_scores_are_stored_without_key_codes(importer):
    importer(ITEMS, ("data.json", format_jspsych_words()))
    assert importer.get_rows("answers", *ANSWER_COLUMNS) == [
        (participant, item, None, item == "2") for participant, item, _ in TRIALS
    ]
    assert "left out 1 survey-html-form screens" in str(importer.summary)


@pytest.mark.parametrize(
    "name", ["jsPsych with a list", "jsPsych with a column per word", "PsychoPy's loops"]
)
def test_question_screen_belongs_to_preceding_trial(importer, name):
    importer(ITEMS, *LOGS[name])
    assert importer.get_rows("answers", "participant", "item", "condition") == TRIALS


def test_ibex_fillers_are_the_trials_without_a_group(importer):
    fillers = "".join(
        format_line(2, "DashedSentence", 8 + n, 0, "xyz", "NULL", 1, word, 400, False, word)
        for n, word in enumerate(["Go.", "Stop."])
    )
    importer(format_classic_results() + fillers)
    assert importer.get_rows("sentences", "kind").count(("filler",)) == 2


SAVED_COLUMNS = ["Results.reception.time", "MD5.hash", "Controller.name", "Item.number"]
SAVED_COLUMNS += ["Element", "Type", "Group"]


def build_saved_ibex_rows(kind):
    """Build the trials as R or a spreadsheet would save Ibex's rows."""
    rows = []
    for order, (participant, item, condition) in enumerate(TRIALS):
        events = [
            ("DashedSentence", {"WordNumber": n, "Word": word, "ReadingTime": ms})
            for *trial, n, word, ms in WORDS
            if trial == [participant, item, condition]
        ]
        names = ["WordNumber", "Word", "ReadingTime"] if kind == "pasted" else QUESTION_COLUMNS
        events.append(("Question", dict(zip(names, ["Was it noisy?", "No", int(item == "1")], strict=False))))
        for controller, cells in events:
            submission = [f"2021-01-2{participant}T10:00", f"h{participant}"]
            fixed_cells = [*submission, controller, order, 0, condition, item]
            if kind == "penn":
                (_, parameter), (_, value), *controller_cells = cells.items()
                penn_cells = [f"Controller-{controller}", controller, parameter, value, 1]
                names = ["PennElementType", "PennElementName", "Parameter", "Value", "EventTime"]
                cells = dict(zip(names, penn_cells, strict=True)) | dict(controller_cells)
            rows.append(
                {
                    key: str(cell)
                    for key, cell in [*zip(SAVED_COLUMNS, fixed_cells, strict=True), *cells.items()]
                }
                | {"age": "30"}
            )
    return rows


@pytest.mark.parametrize("kind", ["apart", "pasted", "penn"])
def test_ibex_results_saved_as_table_are_parsed(importer, kind):
    importer(ITEMS, build_saved_ibex_rows(kind), keep=["age"])
    assert importer.get_rows("readings", *READING_COLUMNS) == TIMES
    assert importer.get_rows("answers", *ANSWER_COLUMNS) == [
        (participant, item, "No", item == "1") for participant, item, _ in TRIALS
    ]
    assert importer.get_rows("variables", "participant", "value") == [(1, "30"), (2, "30")]


def format_labelled_results(get_label):
    """Format five items in two conditions, with no group. `get_label` takes the item and condition."""
    rows = []
    for n in range(10):
        item, condition = n // 2 + 1, "ab"[n % 2]
        text = f"Noun{item} verb{item} thing{item} {condition}"
        start = ("DashedSentence", n, 0, get_label(item, condition), "NULL")
        rows += [
            format_line(1, *start, position, word, 400, False, text)
            for position, word in enumerate(text.split(), 1)
        ]
    return format_column_comments([*FIXED_COLUMNS, *DASHED_COLUMNS]) + "".join(rows)


def test_number_in_ibex_label_is_item_only_if_sentences_are_similar(importer):
    expected = [(str(item), f"e7_{condition}") for item in range(1, 6) for condition in "ab"]
    by_sentence = format_labelled_results(
        lambda item, condition: f"s{item}{'ab'.index(condition)}_e7_{condition}"
    )
    importer.assert_rejects("each sentence has a unique label", by_sentence)
    importer(by_sentence, columns={"item": "label[2]", "condition": "label[5:]"})
    assert importer.get_rows("sentences", "item", "condition") == expected
    shutil.rmtree(importer.data_directory)
    importer(format_labelled_results(lambda item, condition: f"e7_{item}_{condition}"))
    assert importer.get_rows("sentences", "item", "condition") == expected


def test_displays_are_joined_without_context_and_empty_words(importer):
    displays = [["It", "was", "late."], ["While", "Ida", ""], ["baked", "bread", "burned."]]
    rows = [
        format_line(1, "DashedSentence", 1, part, "amb", 1, n, word, 300 + 10 * part + n, False, "x")
        for part, words in enumerate(displays)
        for n, word in enumerate(words, 1)
    ]
    items = "item,condition,context,sentence\n1,amb,It was late.,While Ida baked bread *burned*.\n"
    importer(items, format_column_comments([*FIXED_COLUMNS, *DASHED_COLUMNS]) + "".join(rows))
    assert importer.get_rows("readings", "word_index", "value") == [
        (1, 311),
        (2, 312),
        (3, 321),
        (4, 322),
        (5, 323),
    ]


def test_item_with_two_wordings_requires_other_wording_option(importer):
    reused = format_classic_results(get_labels=lambda item, condition: (condition, 1))
    importer.assert_rejects("item 1 in condition unamb has two sentences: 'While Ida.*'After Leo", reused)
    importer(reused, other_wording="separate")
    assert sorted(importer.get_rows("sentences", "item")) == [("1",), ("1",), ("1-2",), ("1-2",)]


def test_selectors_and_keys_are_scored_and_timeouts_are_dropped(importer):
    def list_selections(participant, item):
        if (participant, item) == (2, "2"):
            return [("Selector", "pick", "Selection", "NA", "Never")]
        return [
            ("Selector", "pick", "Selection", "answer_correct" if participant == 1 else "answer_wrong", 17)
        ]

    importer(ITEMS, format_penn_results(list_selections))
    assert importer.get_rows("answers", *ANSWER_COLUMNS) == [
        (1, "2", None, True),
        (1, "1", None, True),
        (2, "1", None, False),
    ]
    assert "left out 1 questions that got no answer in time" in str(importer.summary)
    (importer.data_directory / "mine").rename(importer.root / "first")
    pressed = format_penn_results(
        lambda participant, item: [("Key", "reply", "PressedKey", "FJ"[participant - 1], 17)]
    )
    importer.assert_rejects("such as F, J .*--answers", ITEMS, pressed)
    importer(ITEMS, pressed, answers={"f": "yes", "j": "no"})
    assert importer.get_rows("answers", "answer") == [("Yes",), ("Yes",), ("No",), ("No",)]


def get_rating(participant, item):
    return 3 * participant + int(item) - 1


def format_judgments():
    text = ""
    for participant, item, condition in TRIALS:
        start = (participant, "AcceptabilityJudgment", item, 0, condition, item)
        text += format_column_comments([*FIXED_COLUMNS, DASHED_COLUMNS[-1]])
        text += format_line(*start, SENTENCES[item, condition])
        text += format_column_comments([*FIXED_COLUMNS, *QUESTION_COLUMNS])
        text += format_line(*start, "NULL", get_rating(participant, item), "NULL", 900)
    return text


RATINGS = [(*trial, get_rating(*trial[:2])) for trial in TRIALS]


@pytest.mark.parametrize(
    "files",
    [
        [ITEMS, format_penn_results(lambda *trial: [("Scale", "rating", "Choice", get_rating(*trial), 17)])],
        [ITEMS, format_judgments()],
        [format_judgments()],
        [[dict(zip(("subject", "item", "condition", "rating"), row, strict=True)) for row in RATINGS]],
    ],
)
def test_every_format_gives_the_same_ratings(importer, files):
    study = importer(*files)
    assert study.tables["ratings"].rows() == [(*trial, "rating", rating) for *trial, rating in RATINGS]
    assert study.tables["answers"].is_empty()


def test_data_viewer_leaves_first_pass_measures_of_skipped_words_empty(importer):
    names = {
        "subject": "RECORDING_SESSION_LABEL",
        "position": "IA_ID",
        "word": "IA_LABEL",
        "rt": "IA_DWELL_TIME",
    }
    rows = build_word_rows(
        IA_SKIP=lambda row: int(row["position"] == 4), IA_FIRST_RUN_DWELL_TIME=lambda row: 200
    )
    report = pl.DataFrame(rows).rename(names).write_csv(separator="\t").encode("utf-16")
    readings = importer(ITEMS, ("ia.xls", report)).tables["readings"]
    assert readings.filter(measure="total_time").select(READING_COLUMNS).rows() == TIMES
    assert readings.filter(measure="gaze")["value"].to_list() == [200, 200, 200, None, 200] * 4
    assert "a Data Viewer report, UTF-16" in str(importer.summary)
