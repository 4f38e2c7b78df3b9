"""--column with SQL in place of a name. All data are synthetic."""

import shutil

import pytest

from synthetic_trials import ITEMS, READING_COLUMNS, TIMES, build_word_rows

CODES = {"amb": 1, "unamb": 2}


def build_coded_rows(code):
    rows = build_word_rows(code=code)
    return [{key: value for key, value in row.items() if key not in ("item", "condition")} for row in rows]


@pytest.mark.parametrize(
    ("code", "item", "condition"),
    [
        (lambda row: f"e1_{row['item']}_{row['condition']}", "split_part(code, '_', 2)", "code[6:]"),
        (lambda row: f"{row['item']}{CODES[row['condition']]}", "code // 10", "['amb', 'unamb'][code % 10]"),
        (
            lambda row: f"{row['item']}{CODES[row['condition']]}",
            "left(code, 1)",
            "if(code[2] = '1', 'amb', 'unamb')",
        ),
    ],
)
def test_items_and_conditions_are_computed_from_code(importer, code, item, condition):
    importer(ITEMS, build_coded_rows(code), columns={"item": item, "condition": condition})
    assert importer.get_rows("readings", *READING_COLUMNS) == TIMES
    assert f"item = {item}" in str(importer.summary)


def test_window_function_preserves_row_order(importer):
    rows = build_word_rows(
        clock=lambda row: sum(
            200 + 100 * row["subject"] + 10 * int(row["item"]) + n for n in range(1, row["position"] + 1)
        ),
        rt=lambda row: 1,
    )
    duration_sql = "clock - lag(clock, 1, 0) OVER (PARTITION BY item, subject ORDER BY position)"
    importer(ITEMS, rows, columns={"value": duration_sql})
    assert importer.get_rows("readings", *READING_COLUMNS) == TIMES


def test_a_factor_and_a_variable_can_be_computed(importer):
    files = [
        (
            f"{group}_list.csv",
            "subject,item,cond,rating\n"
            + "".join(f"{participant},1,{condition},4\n" for condition in "abcd"),
        )
        for participant, group in enumerate(["young", "old"])
    ]
    columns = {"length": "if(cond < 'c', 'short', 'long')", "age": "split_part(filename, '_', 1)"}
    importer(*files, columns=columns, factors=["length"], keep=["age"])
    assert any("--factor length doesn't tell all" in line for line in importer.summary.warnings)
    shutil.rmtree(importer.data_directory)
    columns["verb"] = "if(cond IN ('a', 'c'), 'say', 'know')"
    study = importer(*files, columns=columns, factors=["length", "verb"], keep=["age"])
    assert importer.get_rows("sentences", "length") == [("short",), ("short",), ("long",), ("long",)]
    assert study.tables["variables"].select("participant", "value").rows() == [(1, "young"), (2, "old")]


def test_string_literal_is_not_a_column_name(importer):
    importer(build_word_rows(), columns={"measure": "'word'"})
    assert set(importer.get_rows("readings", "measure")) == {("word",)}


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"item": "Set"}, "no file has a column 'Set'"),
        ({"item": "left(Nothing, 1)"}, "--column applies to no file.*Nothing"),
        ({"item": "left(item"}, "--column left.item: .*file"),
        ({"item": "unnest([1, 2])"}, "one value for each row"),
        ({"item": "(FROM read_text('file1.csv') SELECT content)"}, "disabled"),
        ({"itme": "item"}, "the role must be one of"),
    ],
)
def test_invalid_expression_is_rejected(importer, columns, message):
    importer.assert_rejects(message, build_word_rows(), columns=columns)


def test_id_in_computed_variable_is_redacted(importer):
    rows = build_word_rows(subject=lambda row: f"kx-40{row['subject']}")
    importer(ITEMS, rows, columns={"who": "upper(subject) || ' again'"}, keep=["who"])
    assert "kx-40" not in importer.read_stored_text().lower()
