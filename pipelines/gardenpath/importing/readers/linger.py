"""Linger's items file and its .dat results."""

import re
from collections.abc import Mapping

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.importing.labels import infer_kind
from gardenpath.importing.options import MappingOptions
from gardenpath.importing.readers.layouts import extract_answer_rows
from gardenpath.importing.readers.reader import InputFile, Reader
from gardenpath.importing.schema import FILE_INDEX, HAS_WORD_TAGS, IS_UNTIMED, REGION_LABELS, TRIAL_ID
from gardenpath.importing.sentence_text import Segment, join_segments
from gardenpath.importing.source_table import SourceTable, TableProperties
from gardenpath.studies.table_files import ROW_NUMBER, Table
from gardenpath.text import REGION_MARK

ITEM_LINE = re.compile(r"#\s*(\S+)\s+([0-9]+)\s+(\S+)\s*")
QUESTION_LINE = re.compile(r"([?!*%])\s+(.*?)(?:\s+([YNyn]))?")
# Subject, experiment, item and condition. Then position, word and tag; or ?, answer and score; or % and a
# rating. Then the time.
RESULT_LINE = r"^(\S+)\s+(\S+)\s+([0-9]+)\s+(\S+)\s+([0-9]+|[?%!*]\S*)\s+(.*?)\s+(\S+)\s+(-?[0-9.]+)$"
RESULT_HEADERS = {
    "participant": "subject",
    "experiment": "experiment",
    "item": "item",
    "condition": "condition",
    "word_index": "position",
    "word": "word",
    "region": "tag",
    "value": "rt",
}


def _is_items_file(file: InputFile) -> bool:
    lines = [line.strip() for line in file.text[:5_000].split("\n") if line.strip()]
    if len(lines) < 2 or not ITEM_LINE.fullmatch(lines[0]):
        return False
    return not re.search(r"(?i)\b(item|sentence)[,;\t]", lines[1])


def _read_items(file: InputFile) -> list[SourceTable]:
    items: list[dict[str, str | int]] = []
    for row_number, line in enumerate(map(str.strip, file.text.split("\n")), 1):
        if match := ITEM_LINE.fullmatch(line):
            labels = dict(zip(("experiment", "item", "condition"), match.groups(), strict=True))
            items.append({ROW_NUMBER: row_number, **labels, "sentence": ""})
        elif line.startswith("#"):
            raise GardenpathError(f"{file.path}, row {row_number}: expected # EXPERIMENT ITEM CONDITION")
        elif match := QUESTION_LINE.fullmatch(line):
            number = sum(key.startswith("question") for key in items[-1]) + 1
            items[-1] |= {f"question{number}": match[2], f"answer{number}": match[3] or ""}
        else:
            items[-1]["sentence"] = f"{items[-1]['sentence']} {line}"
    frame = pl.DataFrame(items, infer_schema_length=None)
    headers = {key: key for key in frame.columns if key != ROW_NUMBER}
    return [SourceTable.wrap_table(Table(str(file.path), frame, headers), ITEMS_PROPERTIES)]


def _convert_items(table: SourceTable, options: MappingOptions) -> SourceTable:
    sentences = [_parse_sentence(text) for text in table.frame["sentence"]]
    columns = pl.DataFrame(sentences, schema=["sentence", REGION_LABELS, HAS_WORD_TAGS], orient="row")
    return _select_experiment(table.replace_frame(table.frame.with_columns(columns)), options.kinds)


def _parse_sentence(text: str) -> tuple[str, str, bool]:
    """Return the sentence, its REGION_LABELS and HAS_WORD_TAGS.

    A word's tag follows it after @. Words that are joined by _, or delimited by |, are displayed together.
    """
    text, is_by_region = re.sub(r"\s+@", "@", text), REGION_MARK in text
    tokens = text.split(REGION_MARK) if is_by_region else text.split()
    if re.search(r"[^\s@_]_+[^\s_]", re.sub(r"@\S*", "", text)):
        tokens = [re.sub(r"^[^@]*", lambda match: match[0].replace("_", " "), token) for token in tokens]
        is_by_region = True
    segments = []
    for position, token in enumerate(tokens, 1):
        tag = re.search(r"@(\S+)", token)
        segments.append(
            Segment(position, " ".join(re.sub(r"@\S*", "", token).split()), tag[1] if tag else "")
        )
    return *join_segments(segments, is_by_region), not is_by_region


def _is_results_file(file: InputFile) -> bool:
    return bool(re.match(RESULT_LINE, file.text[:5_000].strip().partition("\n")[0].strip()))


def _read_results(file: InputFile) -> list[SourceTable]:
    lines = pl.DataFrame({"line": file.text.split("\n")}).with_row_index(ROW_NUMBER, 1)
    lines = lines.with_columns(pl.col("line").str.strip_chars()).filter(pl.col("line") != "")
    cells = pl.col("line").str.extract_groups(RESULT_LINE).struct.rename_fields(list(RESULT_HEADERS))
    rows = lines.select(ROW_NUMBER, cells).unnest("line")
    table = SourceTable.wrap_table(Table(str(file.path), rows, dict(RESULT_HEADERS)), RESULTS_PROPERTIES)
    table.reject_rows(
        rows, pl.col("value").is_null(), f"expected Linger's {', '.join(RESULT_HEADERS.values())}"
    )
    return [table]


def _convert_results(table: SourceTable, options: MappingOptions) -> SourceTable:
    table, position = extract_answer_rows(table), pl.col("word_index")
    rows = table.drop_rows(table.frame, position.str.contains("^[!*]"), "rows of other tasks")
    if "%" in rows["word_index"]:
        rows = rows.with_columns(rating=pl.when(position == "%").then("word").otherwise(pl.lit("")))
        table = table.replace_frame(rows, rating=table.headers["word"])
    trial_key = pl.struct(FILE_INDEX, "participant", "experiment", "item", "condition")
    rows = rows.with_columns(
        trial_key.rle_id().cast(pl.String).alias(TRIAL_ID),
        position.is_in(["?", "%"]).alias(IS_UNTIMED),
        word=pl.col("word").str.replace_all("_", " "),
        region=pl.col("region").replace("-", ""),
    )
    return _select_experiment(table.replace_frame(rows), options.kinds)


def _select_experiment(table: SourceTable, user_kinds: Mapping[str, str]) -> SourceTable:
    """Select the study's one experiment. Prefix the others' items, since each numbers them from 1."""
    rows = table.frame
    names_with_conditions = set(rows.filter(pl.col("condition") != "-")["experiment"])
    kinds = {
        name: user_kinds.get(name)
        or infer_kind(name)
        or ("filler" if names_with_conditions and name not in names_with_conditions else "experimental")
        for name in rows["experiment"].unique(maintain_order=True)
    }
    names = [name for name, kind in kinds.items() if kind == "experimental"]
    if len(names) > 1:
        raise GardenpathError(
            f"{table.name}: there are several experiments ({', '.join(names)}); make the others fillers with "
            f"--kind {'=filler,'.join(names[1:])}=filler, "
            f"or exclude them with --where \"experiment = '{names[0]}'\""
        )
    experiment, item = pl.col("experiment"), pl.col("item")
    table.mark_used("experiment", use="kind")
    rows = rows.with_columns(
        kind=experiment.replace(kinds),
        item=pl.when(experiment.is_in(names)).then(item).otherwise(experiment + "-" + item),
        condition=pl.col("condition").replace("-", ""),
    )
    return table.replace_frame(rows.drop("experiment"), kind="experiment")


ITEMS_PROPERTIES = TableProperties("Linger items", postprocess=_convert_items)
RESULTS_PROPERTIES = TableProperties("Linger results", postprocess=_convert_results, has_session_files=True)
ITEMS_READER = Reader(detect=_is_items_file, read=_read_items)
RESULTS_READER = Reader(detect=_is_results_file, read=_read_results)
