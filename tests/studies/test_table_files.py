import csv
import io

import pandas as pd
import polars as pl
import pytest
import rdata
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from gardenpath.errors import GardenpathError
from gardenpath.studies.table_files import decoding, parse_table, read_sentences, read_table


def is_expected_column(key):
    return key in ("item", "sentence")


def write_file(tmp_path, content, name="items.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return tmp_path / name


@pytest.mark.parametrize(
    ("content", "row_number"),
    [
        ('item,sentence\n007,"No, NA"', 2),
        ('\ufeff Item ,SENTENCE,,\r\n007,"No, NA",,\r\n,,,\r\n', 2),
        ("item;sentence\r007;No, NA\r", 2),
        ("item\tsentence\n\n007\tNo, NA\n", 3),
        ('item , sentence\n007 , "No, NA" \n', 2),
        ('\nExperiment 1, final, really, yes\n\nitem,sentence\n007,"No, NA"\nitem,sentence\n', 5),
        ("sep=;\nitem;sentence\n007;No, NA\n", 3),
    ],
)
def test_separator_header_and_line_endings_are_detected(tmp_path, content, row_number):
    frame = read_table(write_file(tmp_path, content), is_expected_column).frame
    assert frame.to_dicts() == [{"_row": row_number, "item": "007", "sentence": "No, NA"}]


CELLS = st.text(st.sampled_from("a,;\t\"'\n é#|"), max_size=6).map(lambda text: f"x{text}x")


@settings(max_examples=80)
@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_csv_module_output_round_trips(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows([("item", "sentence"), *rows])
    assert parse_table(text.getvalue(), "file", is_expected_column).frame.rows() == [
        (row_number, *row) for row_number, row in enumerate(rows, 2)
    ]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le", "utf-8-sig"])
@pytest.mark.parametrize("name", ["items.csv", "items.xls"])
def test_spreadsheet_encodings_are_detected(tmp_path, encoding, name):
    sentence = "When the nurse’s fiancé left, the café closed."
    path = write_file(tmp_path, f"item\tsentence\r\n1\t{sentence}\r\n".encode(encoding), name)
    assert read_table(path, is_expected_column).frame["sentence"].to_list() == [sentence]


@pytest.mark.parametrize("separator", [" ", "\t", ","])
def test_r_row_names_are_dropped(tmp_path, separator):
    lines = [['"item"', '"sentence"', '"rt"'], ['"1"', "7", '"No, never."', "NA"], ['"5"', "8", '"Go"', "3"]]
    table = read_table(write_file(tmp_path, "\n".join(map(separator.join, lines))), is_expected_column)
    assert table.frame.rows() == [(2, "7", "No, never.", "NA"), (3, "8", "Go", "3")]


def test_rds_cells_are_cast_to_text(tmp_path):
    rdata.write_rds(
        tmp_path / "a.rds", pd.DataFrame({"item": [7.0, 7.5], "cond": pd.Categorical(["b", "a"])})
    )
    assert read_table(tmp_path / "a.rds").frame.rows() == [(1, "7", "b"), (2, "7.5", "a")]


def test_unquoted_tsv_preserves_quotation_marks(tmp_path):
    table = read_table(write_file(tmp_path, 'item\tsentence\n1\t"Stop," she said.\n'), is_expected_column)
    assert table.frame["sentence"].to_list() == ['"Stop," she said.']


def test_cover_sheet_and_title_rows_are_skipped(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "items.xlsx") as workbook:
        workbook.add_worksheet("Read me").write_column(0, 0, ["Notes", "None yet"])
        sheet = workbook.add_worksheet("Items")
        sheet.write(1, 1, "Experiment 1")
        sheet.write_row(3, 1, ["Item", "Sentence"])
        sheet.write_row(5, 1, [7, "Otters swim."])
    table = read_table(tmp_path / "items.xlsx", is_expected_column)
    assert table.frame.rows() == [(6, "7", "Otters swim.")]
    assert table.source.endswith("sheet Items")


def test_parquet_cells_are_cast_to_text(tmp_path):
    pl.DataFrame({"item": [7.0, 7.5], "sentence": ["Otters swim.", None]}).write_parquet(
        tmp_path / "a[1].parquet"
    )
    assert read_table(tmp_path / "a[1].parquet").frame.rows() == [(1, "7", "Otters swim."), (2, "7.5", "")]


@pytest.mark.parametrize(
    ("content", "name", "expected"),
    [
        ("item,sentence\n1,No, never", "a.csv", "row 2: 3 cells under 2"),
        ('item,sentence\n1,"No\n2,Yes\n', "a.csv", "row 2: a quotation mark"),
        ("item,sentence,Sentence\n1,a,b", "a.csv", "two columns"),
        ("item,sentence\n", "a.csv", "no rows"),
        ("", "a.csv", "no table"),
        ("item,sentence\n1,a", "a.xlsx", "not a readable workbook"),
        ("item,sentence\n1,a", "a.parquet", "not a Parquet table"),
        ("item,sentence\n1,a", "a.rds", "not an R table"),
        (bytes(range(256)) * 4, "a.csv", "is not text"),
    ],
)
def test_error_for_invalid_file_states_reason(tmp_path, content, name, expected):
    with pytest.raises(GardenpathError, match=expected):
        read_table(write_file(tmp_path, content, name), is_expected_column)


def test_size_limit_applies_to_uncompressed_size(tmp_path, monkeypatch):
    pl.DataFrame({"sentence": [f"{index}" + "a" * 30_000 for index in range(9)]}).write_excel(
        tmp_path / "a.xlsx"
    )
    monkeypatch.setattr(decoding, "MAX_FILE_BYTES", 100_000)
    for path in (tmp_path / "a.xlsx", write_file(tmp_path, "a" * 100_001)):
        with pytest.raises(GardenpathError, match="the limit is 100,000"):
            read_table(path)


def test_read_sentences_accepts_lines_and_tables(tmp_path):
    assert read_sentences(write_file(tmp_path, '"No," he said.\n\nOtters swim.\n', "a.txt")).rows() == [
        ('"No," he said.',),
        ("Otters swim.",),
    ]
    frame = read_sentences(write_file(tmp_path, "Item No.,Sentence\n007,Otters swim.\n"))
    assert frame.to_dicts() == [{"Item No.": "007", "sentence": "Otters swim."}]
    assert read_sentences(write_file(tmp_path, "sentence\nNo, never.\n")).rows() == [("No, never.",)]
    with pytest.raises(GardenpathError, match="row 3: the sentence is empty"):
        read_sentences(write_file(tmp_path, "item,sentence\n1,Otters swim.\n2,\n"))
