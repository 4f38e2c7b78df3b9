"""Results files in the formats of Ibex and PCIbex. All participants are simulated."""

import csv
import statistics

import polars as pl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gardenpath.errors import GardenpathError
from gardenpath.importing.readers.ibex import columns as ibex
from gardenpath.importing.readers.ibex.events import parse_results
from gardenpath.importing.readers.ibex.lines import split_by_layout, unescape_text
from importing.ibex_format import (
    DASHED_COLUMNS,
    FIXED_COLUMNS,
    QUESTION_COLUMNS,
    SESSION_CELLS,
    format_column_comments,
)
from simulated_readers import (
    PENN_COLUMNS,
    PLANTED_INTERACTION_MS,
    USER_AGENT,
    build_example_items,
    simulate_pcibex,
)

ITEMS = 'item,condition,sentence\n1,amb,As Al ate pie *fell*.\n1,unamb,"As Al ate, pie *fell*."\n'
MAZE_COLUMNS = ["Word number", "Word", "Alternative", "Word on (0=left, 1=right)", "Correct"]
MAZE_COLUMNS += ["Reading time to first answer", "Sentence", "Total time to correct answer"]


def format_dashed_rows(start, words, first_ms=300):
    return "".join(
        f"{SESSION_CELLS},{start},{n},{word},{first_ms + n},False,x\n" for n, word in enumerate(words, 1)
    )


def test_latin_square_results_import_every_row(importer):
    items = build_example_items()
    text = simulate_pcibex(items)
    study = importer(items, text)
    cells = [row for row in csv.reader(text.splitlines(), quoting=csv.QUOTE_NONE) if row[0][0] != "#"]
    expected = [
        (int(row[12][-4:]) + 1, int(row[9]), float(row[15])) for row in cells if row[8] == "DashedSentence"
    ]
    assert importer.get_rows("readings", "participant", "word_index", "value") == expected
    expected = [(row[13], row[14], row[10], row[15] == "1") for row in cells if row[8] == "Question"]
    assert importer.get_rows("answers", "item", "condition", "answer", "recorded_correct") == expected
    kinds = dict(study.tables["sentences"]["kind"].value_counts().rows())
    assert kinds == {"experimental": 64, "filler": 12, "practice": 1}
    assert not importer.summary.warnings

    rows = study.tables["readings"].join(study.tables["sentences"], on=["item", "condition"])
    critical = rows.filter(pl.col("word_index") == pl.col("critical_word"))
    mean = {name: statistics.mean(part["value"]) for (name,), part in critical.group_by("condition")}
    interaction = (
        mean["npz_ambiguous"] - mean["npz_unambiguous"] - mean["nps_ambiguous"] + mean["nps_unambiguous"]
    )
    assert interaction == pytest.approx(PLANTED_INTERACTION_MS, abs=25)

    stored = b"".join(filter(None, importer.read_stored_files().values())).decode() + str(importer.summary)
    assert not [
        identifier for identifier in ("SIMULATED", "0" * 31, "17000", USER_AGENT) if identifier in stored
    ]


def test_sessions_with_one_ip_hash_are_separate_participants(importer):
    items = build_example_items(4)
    importer(items, simulate_pcibex(items, 3).replace("prolific_id", "colour"))
    assert set(importer.get_rows("readings", "participant")) == {(1,), (2,), (3,)}


def test_id_column_role_is_inferred_from_values(importer):
    items = build_example_items(4)
    text = simulate_pcibex(items, 2)
    importer(items, text.replace("prolific_id", "id").replace(". item.", ". code."))
    assert not any(b"SIMULATED" in content for content in importer.read_stored_files().values() if content)
    assert ("filler-1",) in importer.get_rows("sentences", "item")
    (importer.data_directory / "mine").rename(importer.root / "first")
    importer(items, text.replace(". item.", ". ID."))
    assert ("101",) in importer.get_rows("sentences", "item")


def test_later_download_adds_only_new_participants(importer):
    items = build_example_items(4)
    importer(items, simulate_pcibex(items, 6))
    expected = importer.read_stored_files()
    (importer.data_directory / "mine").rename(importer.root / "at_once")
    importer(items, simulate_pcibex(items, 4))
    importer(simulate_pcibex(items, 6))
    assert importer.read_stored_files() == expected
    assert "4 of 6 participants are in the study already" in str(importer.summary)
    importer.assert_rejects("--replace", simulate_pcibex(items, 6, planted_ms={}))


def test_items_are_reconstructed_from_results(importer):
    items = build_example_items(4)
    study = importer(simulate_pcibex(items, 4), critical_word=-5)
    columns = ("item", "condition", "sentence", "construction", "ambiguity")
    actual = (
        study.tables["sentences"]
        .filter(kind="experimental")
        .select(*columns, pl.col("critical_word").cast(str))
    )
    assert set(actual.rows()) == {tuple(row[key] for key in (*columns, "critical_word")) for row in items}


def test_trial_with_wrong_condition_is_rejected(importer):
    items = build_example_items(4)
    text = simulate_pcibex(items, 4).replace(",1,npz_unambiguous,", ",1,npz_ambiguous,")
    row = next(n for n, line in enumerate(text.split("\n"), 1) if "4,moved%2C" in line and ",1,npz_a" in line)
    importer.assert_rejects(f"row {row}: 'moved,' was read", items, text)


def test_classic_ibex_matches_items_by_group_and_label_and_fillers_by_text(importer):
    importer(
        ITEMS,
        format_column_comments(FIXED_COLUMNS + DASHED_COLUMNS)
        + format_dashed_rows("DashedSentence,17,0,unamb,1", ["As", "Al", "ate%2C", "pie", "fell."])
        + format_column_comments(QUESTION_COLUMNS, 8)
        + f"{SESSION_CELLS},Question,17,1,unamb,1,Did Al eat pie?,Yes,0,1500\n"
        + format_column_comments(DASHED_COLUMNS, 8)
        + format_dashed_rows("DashedSentence,3,0,filler,NULL", ['"Sale"', "#1:", "50%25"], 400)
        + format_dashed_rows("DashedSentence,4,0,filler,NULL", ["NULL", "wins."], 500),
    )
    assert importer.get_rows("readings", "item", "word", "value")[2:] == [
        ("1", "ate,", 303),
        ("1", "pie", 304),
        ("1", "fell.", 305),
        ("filler-1", '"Sale"', 401),
        ("filler-1", "#1:", 402),
        ("filler-1", "50%25", 403),
        ("filler-2", "NULL", 501),
        ("filler-2", "wins.", 502),
    ]
    assert importer.get_rows("questions", "condition", "answers") == [("unamb", "No")]
    assert importer.get_rows("answers", "answer", "recorded_correct") == [("Yes", False)]


def test_line_groups_cycle_and_chunks_are_regions(importer):
    header = "# The lines below this comment are in groups of 3.\n#\n"
    for line, names in enumerate([DASHED_COLUMNS, DASHED_COLUMNS, QUESTION_COLUMNS], 1):
        header += f"# Line {line}:\n" + "".join(
            f"#     Col. {n}: {name}.\n" for n, name in enumerate(FIXED_COLUMNS + names, 1)
        )
    trials = [
        format_dashed_rows(f"DashedSentence,{item + 4},0,amb,{item}", [f"As {name} ate", "pie fell."])
        + f"{SESSION_CELLS},Question,{item + 4},1,amb,{item},Who ate?,{name},1,900\n"
        for item, name in [(1, "Al"), (2, "Bo")]
    ]
    importer(
        "item,condition,sentence\n1,amb,As Al ate||*pie fell.*\n2,amb,As Bo ate||*pie fell.*\n",
        header + "".join(trials),
    )
    assert importer.get_rows("readings", "item", "region", "value") == [
        ("1", 1, 301),
        ("1", 3, 302),
        ("2", 1, 301),
        ("2", 3, 302),
    ]
    assert importer.get_rows("answers", "item", "answer") == [("1", "Al"), ("2", "Bo")]


@pytest.mark.parametrize("is_penn", [False, True])
def test_maze_counts_from_zero_and_drops_wrong_choices(importer, is_penn):
    words = [
        ("As", "yes", 900),
        ("Al", "yes", 700),
        ("ate", "no", 650),
        ("pie", "no", "None"),
        ("fell.", "no", "None"),
    ]
    text = format_column_comments(
        [*PENN_COLUMNS, "item", "condition", "correct", *MAZE_COLUMNS[2:], "Comments"]
        if is_penn
        else FIXED_COLUMNS + MAZE_COLUMNS
    )
    suffix = ",NULL" if is_penn else ""
    for n, (word, correct, rt) in enumerate(words):
        start = (
            f"PennController,5,0,x,NULL,Controller-Maze,Maze,{n},{word},17,1,amb,no"
            if is_penn
            else f"Maze,5,0,amb,1,{n},{word}"
        )
        text += f"{SESSION_CELLS},{start},x-x-x,0,{correct},{rt},As Al ate pie fell.,9999{suffix}\n"
    importer(ITEMS, text)
    assert importer.get_rows("readings", "measure", "word_index", "value") == [
        ("maze", 1, 900),
        ("maze", 2, 700),
    ]


def test_a_selector_is_an_answer_and_the_space_bar_is_not(importer):
    items = "item,condition,sentence,question,answer\n1,a,Al *ate*.,Who ate?,Al\n2,a,Bo *ran*.,Who ran?,Bo\n"
    text = format_column_comments([*PENN_COLUMNS, "item", "Comments"])
    for item in (1, 2):
        start = f"{SESSION_CELLS},PennController,{item + 6},0,trials,NULL"
        text += (
            f"{start},Key,go,PressedKey, ,17,{item},NULL\n{start},Selector,pick,Selection,Al,17,{item},NULL\n"
        )
    importer(items, text.replace("trials", "a"))
    assert importer.get_rows("answers", "item", "question", "answer") == [
        ("1", "Who ate?", "Al"),
        ("2", "Who ran?", "Al"),
    ]


def test_second_attempt_is_dropped_with_warning(importer):
    items = build_example_items(4)
    importer(items, simulate_pcibex(items, 5).replace("SIMULATED0004", "SIMULATED0000"))
    assert set(importer.get_rows("readings", "participant")) == {(1,), (2,), (3,), (4,)}
    assert "repeat a participant's trial" in importer.summary.warnings[0]


def test_filler_with_any_label_is_added_and_missing_item_is_rejected(importer):
    items = build_example_items(4)
    text = simulate_pcibex(items, 4).replace(",fillers,", ",others,")
    importer.assert_rejects("no unique sentence for item '4'", items[:12], text)
    kinds = importer(items, text).tables["sentences"]["kind"].value_counts()
    assert dict(kinds.rows()) == {"experimental": 16, "filler": 12, "practice": 1}


def test_damaged_files_are_rejected(importer):
    rows = format_dashed_rows("DashedSentence,17,0,amb,1", ["As", "Al"])
    importer.assert_rejects("row 1: no comment names", ITEMS, rows)
    keys = (
        format_column_comments([*PENN_COLUMNS, "Comments"])
        + f"{SESSION_CELLS},PennController,1,0,a,NULL,Key,go,PressedKey, ,17,NULL"
    )
    importer.assert_rejects("has no times from DashedSentence, Maze or Key", ITEMS, keys)
    importer.assert_rejects(
        "row 14: 10 cells", ITEMS, format_column_comments(FIXED_COLUMNS + DASHED_COLUMNS) + rows[:-10]
    )
    importer.assert_rejects(
        "row 13: 13 cells",
        ITEMS,
        format_column_comments(FIXED_COLUMNS + DASHED_COLUMNS) + rows.replace("As", "A,s"),
    )


NAMES = st.lists(st.from_regex(r"[A-Za-z][A-Za-z (),?]{0,8}[a-z?]", fullmatch=True), min_size=1, max_size=4)


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 9), NAMES), min_size=1, max_size=5))
def test_comment_block_replaces_columns_from_its_first_number(changes):
    names, text, expected = list(FIXED_COLUMNS), format_column_comments(FIXED_COLUMNS), []
    for prefix_length, new_names in changes:
        names = names[: 7 + prefix_length] + new_names
        text += format_column_comments(new_names, len(names) - len(new_names) + 1) + "1,row\n"
        expected.append(tuple(names))
    actual = [
        (n, names) for names, rows in split_by_layout(text, "file")[0].items() for n in rows[ibex.LINE_INDEX]
    ]
    assert [names for _, names in sorted(actual)] == expected


WORDS = st.text(st.sampled_from("ab,\"'#%é;\\😀4"), min_size=1, max_size=6).filter(
    lambda word: unescape_text(word) == word
)


@settings(max_examples=40)
@given(st.lists(WORDS, min_size=1, max_size=5), st.integers(0, 3))
def test_words_round_trip_for_any_time_column_index(words, logged_count):
    text = format_column_comments(
        [*PENN_COLUMNS, *(f"logged{n}" for n in range(logged_count)), *DASHED_COLUMNS[2:], "Comments"]
    )
    for n, word in enumerate(words, 1):
        text += f"{SESSION_CELLS},PennController,1,0,a,NULL,Controller-DashedSentence,d,{n},"
        text += f"{word.replace(',', '%2C')},17,{'999,' * logged_count}{200 + n},false,x,NULL\n"
    assert parse_results(text, "file").frame.select(ibex.VALUE, ibex.READING_TIME).rows() == [
        (word, str(200 + n)) for n, word in enumerate(words, 1)
    ]


SAMPLE = simulate_pcibex(build_example_items(1), 1, fillers=[])
SAMPLE_LINES = SAMPLE.splitlines(keepends=True)
DATA_INDICES = [index for index, line in enumerate(SAMPLE_LINES) if not line.startswith("#")]


def parse_times(text):
    readings = parse_results(text, "file").frame.filter(ibex.IS_READING)
    return readings.select(ibex.PARAMETER, ibex.READING_TIME).rows()


def extract_times(lines):
    """Extract the position and time of each reading in `lines`, without the importer."""
    rows = [line.split(",") for line in lines if ",Controller-DashedSentence," in line]
    return [(row[9], row[15]) for row in rows]


@settings(max_examples=60)
@given(
    st.integers(0, len(SAMPLE)),
    st.integers(0, 300),
    st.sampled_from(["", ",", "\n", "\n# Line 2:\n", "\n# 9. x.\n"]),
)
@example(0, 0, "")
def test_damaged_file_is_rejected_or_yields_only_original_times(start, length, inserted):
    text = SAMPLE[:start] + inserted + SAMPLE[start + length :]
    try:
        actual = parse_times(text)
    except GardenpathError as error:
        assert text != SAMPLE
        assert str(error).startswith("file")
    else:
        # The rows that precede the damage are intact, and the one row that was spliced may be anything.
        expected_prefix = extract_times(SAMPLE[:start].split("\n")[:-1])
        assert actual[: len(expected_prefix)] == expected_prefix
        assert len(set(actual) - set(extract_times(SAMPLE_LINES))) <= 1


@settings(max_examples=30)
@given(st.sets(st.sampled_from(DATA_INDICES), max_size=len(DATA_INDICES) - 1))
def test_file_with_deleted_rows_yields_exactly_the_remaining_times(deleted_indices):
    lines = [line for index, line in enumerate(SAMPLE_LINES) if index not in deleted_indices]
    assert parse_times("".join(lines)) == extract_times(lines)
