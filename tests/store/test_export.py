import csv
import datetime
import io
import json
import zipfile

import fastexcel
import polars as pl
import pytest

from gardenpath.errors import GardenpathError
from gardenpath.store.export import export_table, write_csv

TEXTS = ["=1+1", "+A1", "-A1", "@SUM(A1)", "{=1+1}", "https://example.org", "-3.5", "--", "007", None]


def round_trip_csv(frame):
    stream = io.BytesIO()
    write_csv(frame, stream)
    return list(csv.reader(io.StringIO(stream.getvalue().decode())))


def test_csv_escapes_formulas_but_not_numbers():
    rows = round_trip_csv(pl.DataFrame({"=name": TEXTS, "effect_ms": [-1.5] * len(TEXTS)}))
    assert rows[0] == ["'=name", "effect_ms"]
    assert [row[0] for row in rows[1:]] == ["'" + text for text in TEXTS[:4]] + TEXTS[4:-1] + [""]
    assert {row[1] for row in rows[1:]} == {"-1.5"}


def test_csv_serializes_nested_binary_temporal_and_categorical_columns():
    frame = pl.DataFrame(
        {
            "answers": [['the "dog"', "é"], None],
            "pair": [{"a": 1, "b": [2.5]}, None],
            "bytes": [b"\x00\xff", None],
            "duration": [datetime.timedelta(seconds=3), None],
            "level": pl.Series(["=x", None], dtype=pl.Categorical),
        }
    )
    _, first_row, second_row = round_trip_csv(frame)
    assert [json.loads(cell) for cell in first_row[:2]] == [['the "dog"', "é"], {"a": 1, "b": [2.5]}]
    assert first_row[2:] == ["00ff", "PT3S", "'=x"]
    assert second_row == [""] * 5


def test_csv_of_empty_frame_has_header():
    assert round_trip_csv(pl.DataFrame(schema={"a": pl.Int64, "b": pl.String})) == [["a", "b"]]


def test_xlsx_preserves_text_and_number_types(tmp_path):
    path = tmp_path / "out.xlsx"
    export_table(pl.DataFrame({"text": TEXTS, "number": -2, "big": 2**60, "ratio": float("nan")}), path)
    sheet = fastexcel.read_excel(path).load_sheet(0).to_polars()
    assert sheet["text"].to_list() == TEXTS
    assert sheet.row(0)[1:3] == (-2.0, str(2**60))
    xml = zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")
    assert b"<f" not in xml and b"hyperlink" not in xml


def test_parquet_round_trips(tmp_path):
    frame = pl.DataFrame({"text": ["=1+1"], "vector": [[1.0, 2.0]]})
    export_table(frame, tmp_path / "out.parquet")
    assert pl.read_parquet(tmp_path / "out.parquet").equals(frame)


@pytest.mark.parametrize(
    ("frame", "name", "expected"),
    [
        (pl.DataFrame({"n": range(1_048_576)}), "out.xlsx", "1,048,576 rows"),
        (pl.DataFrame({"text": ["a" * 40_000]}), "out.xlsx", "too long"),
        (pl.DataFrame({"n": [1]}), "out.json", "must end in"),
        (pl.DataFrame({"n": [1]}), "absent/out.csv", "can't be written"),
    ],
)
def test_failed_export_preserves_existing_file(tmp_path, frame, name, expected):
    (tmp_path / "out.xlsx").write_text("old")
    with pytest.raises(GardenpathError, match=expected):
        export_table(frame, tmp_path / name)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.xlsx", "old")]
