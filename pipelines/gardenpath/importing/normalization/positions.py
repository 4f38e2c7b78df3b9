"""Resolution of each value's POSITION to a word or region of its sentence, whose text it must match."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.importing.cells import get_flag
from gardenpath.importing.normalization.critical import CRITICAL_LABELS
from gardenpath.importing.options import TrialOptions
from gardenpath.importing.roles import normalize_name
from gardenpath.importing.schema import IS_ENUMERATED, IS_RELATIVE, POSITION, REGION_NAME
from gardenpath.importing.sentence_text import UNKNOWN_WORD, normalize_text
from gardenpath.importing.source_table import SourceTable
from gardenpath.importing.study_builder import StudyBuilder
from gardenpath.studies.table_files import ROW_NUMBER
from gardenpath.text import REGION_MARK, split_regions, split_words

READING_KEY = ["item", "condition", POSITION, "word"]

type SentenceKey = tuple[str | None, str]  # the item is None for condition means
# For each unit that positions may count, maps a logged position to the study's position and the text there.
type Numberings = dict[str, dict[int, tuple[int, str]]]


class Mismatch(NamedTuple):
    """A row that disagrees with its sentence. `advice` is empty if the cause may be a typo."""

    row_number: int
    position: int
    message: str
    advice: str


def resolve_positions(
    builder: StudyBuilder, table: SourceTable, rows: pl.DataFrame, options: TrialOptions
) -> pl.DataFrame:
    """Set `word_index` or `region`. Set `word` to the sentence's text where the file's text was checked."""
    if (declared_unit := table.position_role) is None:
        raise GardenpathError(
            f"{table.name}: name the column of positions with --column word_index=NAME {table.header_listing}"
        )
    table.mark_used(declared_unit, "word")
    if IS_RELATIVE in rows.columns:
        rows, declared_unit = _align_at_critical(
            builder.sentences, rows, declared_unit, options.items.critical_region
        )
    numberings = _build_numberings(builder.sentences)
    readings = (
        rows.select(ROW_NUMBER, *READING_KEY).unique(READING_KEY, keep="first", maintain_order=True).rows()
    )
    is_same_text = _create_text_comparator([word for *_, word in readings])

    # Files call regions words and words regions, so matching texts vote for the unit.
    last_positions: dict[SentenceKey, int] = defaultdict(int)
    votes: dict[SentenceKey, Counter[str]] = defaultdict(Counter)
    total_votes: Counter[str] = Counter()
    for _, item, condition, position, word in readings:
        last_positions[item, condition] = max(position, last_positions[item, condition])
        for unit, texts in numberings[item, condition].items():
            if item and word and position in texts and is_same_text(word, texts[position][1]):
                votes[item, condition][unit] += 1
                total_votes[unit] += 1
    offset = 0
    if not any(word for *_, word in readings):
        is_enumerated = rows.select(get_flag(rows, IS_ENUMERATED).any()).item()
        unit, offset = _infer_unit_from_lengths(
            builder, table, numberings, last_positions, declared_unit, is_enumerated
        )
        total_votes[unit] = 1

    resolved_rows, mismatches = [], defaultdict(list)
    for row_number, item, condition, position, word in readings:
        if 0 < position <= offset:
            continue
        key = item, condition
        unit = max(
            numberings[key], key=lambda unit: (votes[key][unit], total_votes[unit], unit == declared_unit)
        )
        texts, unit_name = numberings[key][unit], "word" if unit == "word_index" else "region"
        sentence = f"item {item} in condition {condition}" if item else f"condition {condition}"
        if position - offset not in texts:
            advice = "mark its regions in the items" if len(texts) == 1 else "--where can exclude such rows"
            message = f"{sentence} has no {unit_name} {position - offset}"
            mismatches[key].append(Mismatch(row_number, position, message, advice))
            continue
        number, text = texts[position - offset]
        is_checked = item and word and text != UNKNOWN_WORD
        if is_checked and not is_same_text(word, text):
            advice = "mark its regions in the items" if " " in word and unit_name == "word" else ""
            if is_same_text(word, texts.get(position + 1, (0, ""))[1]):
                advice = "if positions count from 0, pass --count-from 0"
            message = f"{word!r} was read, but {unit_name} {number} of {sentence} is {text!r}"
            mismatches[key].append(Mismatch(row_number, position, message, advice))
        numbers = (number, None) if unit_name == "word" else (None, number)
        resolved_rows.append((item, condition, position, word, *numbers, text if is_checked else None))
    for key, sentence_mismatches in mismatches.items():
        _report_mismatches(builder, table, sentence_mismatches, last_positions[key], options.other_wording)

    reason = "first times, taken to be of the empty screen before a sentence"
    rows = table.drop_rows(rows, pl.col(POSITION) <= offset, reason)
    keys = rows.select(READING_KEY)
    schema = {**keys.schema, "word_index": pl.Int32(), "region": pl.Int32(), "text": pl.String()}
    lookup = pl.DataFrame(resolved_rows, schema=schema, orient="row")
    resolved = keys.join(lookup, on=READING_KEY, how="left", nulls_equal=True, maintain_order="left")
    return rows.with_columns(resolved.select("word_index", "region", word="text"))


def _report_mismatches(
    builder: StudyBuilder,
    table: SourceTable,
    mismatches: list[Mismatch],
    length: int,
    other_wording: str | None,
) -> None:
    """Raise for one sentence's `mismatches`. Only warn if they are few and `other_wording` accepts them."""
    position_count = len({mismatch.position for mismatch in mismatches})
    is_typo = position_count <= min(2, length / 2) and not any(mismatch.advice for mismatch in mismatches)
    if not (is_typo and other_wording == "same"):
        row_number, _, message, advice = mismatches[0]
        if is_typo:
            advice = "if that is only a typo, pass --other-wording same"
        advice = advice or "if that is another sentence, see --other-wording separate"
        raise table.create_error(row_number, f"{message}; {advice}")
    for mismatch in mismatches:
        builder.report.warnings.append(f"{table.format_location(mismatch.row_number)}: {mismatch.message}")


def _align_at_critical(
    sentences: pl.DataFrame, rows: pl.DataFrame, unit: str, critical_region: int | str | None
) -> tuple[pl.DataFrame, str]:
    """Shift relative positions so that the critical one is the sentence's. Also return their unit."""
    critical_labels = (*CRITICAL_LABELS, normalize_name(str(critical_region or "critical")))
    critical_names = [name for name in rows[REGION_NAME].unique() if normalize_name(name) in critical_labels]
    anchors = (
        rows.filter(pl.col(REGION_NAME).is_in(critical_names))
        .group_by("condition")
        .agg(pl.col(POSITION).min())
    )
    is_by_word = sentences["critical_word"].is_not_null().any()
    marks = sentences.select("item", "condition", mark="critical_word" if is_by_word else "critical_region")
    shifts = marks.join(anchors, on="condition").select(
        "item", "condition", _shift=pl.col("mark") - pl.col(POSITION)
    )
    shifts = shifts.drop_nulls()
    is_chunked = (
        rows["word"].str.contains(" ").any()
        or sentences["sentence"].str.contains(REGION_MARK, literal=True).any()
    )
    if shifts.is_empty() or (is_by_word and is_chunked and unit == "region"):
        # Then only the sentences' words or lengths can confirm the positions.
        return rows.with_columns(pl.lit(True).alias(IS_ENUMERATED)), unit
    rows = rows.join(shifts, on=["item", "condition"], how="left", maintain_order="left")
    rows = rows.with_columns(pl.col(POSITION) + pl.col("_shift").fill_null(0)).drop("_shift")
    return rows, "word_index" if is_by_word else "region"


def _infer_unit_from_lengths(
    builder: StudyBuilder,
    table: SourceTable,
    numberings: dict[SentenceKey, Numberings],
    last_positions: dict[SentenceKey, int],
    declared_unit: str,
    is_enumerated: bool,
) -> tuple[str, int]:
    """Return the unit of the positions, and their offset, which is 1 if a blank screen's time comes first.

    The file has no words, so each sentence's last position is compared with its length.
    """

    def compute_agreement(unit: str, offset: int) -> float:
        matches = [
            max(numberings[key][unit]) + offset == position for key, position in last_positions.items()
        ]
        return sum(matches) / len(matches)

    units = ["region", "displayed_region", "word_index"] if declared_unit == "region" else ["word_index"]
    candidates = [(unit, offset) for offset in ((0, 1) if is_enumerated else (0,)) for unit in units]
    best_candidate = max(candidates, key=lambda candidate: compute_agreement(*candidate))
    if compute_agreement(*best_candidate) > 0.5:
        return best_candidate
    if is_enumerated:
        (item, condition), time_count = next(iter(last_positions.items()))
        texts = numberings[item, condition]
        raise GardenpathError(
            f"{table.name}: item {item} in condition {condition} has {time_count} times, but "
            f"{len(texts['word_index'])} words in {len(texts['displayed_region'])} regions, so their "
            "positions are ambiguous; specify the first word's number with --count-from, the columns with "
            "--regions, or the positions with --column region=NAME"
        )
    if compute_agreement(declared_unit, -1) > 0.5 and "participant" in table.headers:
        unit_name = "word" if declared_unit == "word_index" else "region"
        builder.report.warnings.append(
            f"{table.name}: no trial has a time for its last {unit_name}, so each time may be a place too "
            "early; if positions count from 0, add the file with --count-from 0"
        )
    return declared_unit, 0


def _build_numberings(sentences: pl.DataFrame) -> dict[SentenceKey, Numberings]:
    numberings: dict[SentenceKey, Numberings] = {}
    for item, condition, sentence in sentences.select("item", "condition", "sentence").iter_rows():
        regions = [
            (number, " ".join(words)) for number, words in enumerate(split_regions(sentence), 1) if words
        ]
        numberings[item, condition] = {
            "word_index": {number: (number, word) for number, word in enumerate(split_words(sentence), 1)},
            "region": {region[0]: region for region in regions},
            # An experiment neither displays nor counts an empty region.
            "displayed_region": dict(enumerate(regions, 1)),
        }
        for unit, texts in numberings[item, condition].items():
            numberings.setdefault((None, condition), defaultdict(dict))[unit].update(texts)
    return numberings


def _create_text_comparator(words: list[str]) -> Callable[[str, str], bool]:
    """Compare case and punctuation unless all `words` lack them, since a comma can be the manipulation."""
    has_capitals = any(word != word.lower() for word in words)
    has_punctuation = any(re.search(r"[^\w\s]$|%2C", word) for word in words)

    def normalize_word(text: str) -> str:
        text = normalize_text(text) if has_capitals else normalize_text(text).lower()
        return text if has_punctuation else re.sub(r"\W", "", text)

    return lambda actual, expected: actual == expected or normalize_word(actual) == normalize_word(expected)
