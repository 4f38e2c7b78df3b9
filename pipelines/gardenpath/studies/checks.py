"""Finds likely mistakes in stimuli. They are warnings, since a published study may have run with one."""

import difflib
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any

import polars as pl

from gardenpath.text import remove_region_marks, split_regions, split_words

type Row = dict[str, Any]
# Sentences by item, then by condition.
type Items = dict[str, dict[str, Row]]
# One item's sentences in two conditions.
type Pair = tuple[Row, Row]
# The text of a differing span in the first sentence of a pair, and in the second.
type Edit = tuple[str, str]
# An item, and a description of what is anomalous about its pair.
type Anomaly = tuple[str, str]

# The manipulation is whatever this proportion of at least MIN_ITEM_COUNT items has in common.
MAJORITY_PROPORTION = 0.75
MIN_ITEM_COUNT = 4
# A design in which fewer items have the modal number of edits has no expected number.
MODAL_EDIT_COUNT_PROPORTION = 0.9
# Two phrases that share up to this many tokens by chance are one edit.
MAX_GAP_TOKENS = 2
# Longer sentences are passages, which are not minimal pairs.
MAX_COMPARED_WORDS = 200
MARKUP_PATTERN = re.compile(r"</?[a-z]{1,6}\b[^<>]*>|&[a-z]{2,6};|\x1b|\\['\"]")
# A word ends at a space or at punctuation: \w would end it at each vowel sign of Hindi.
PUNCTUATION = r"!-/:-@\[-^`{-~¡«»¿\u2010-\u2027\u3001-\u3011।，？！"
TOKEN_PATTERN = re.compile(rf"[^\s{PUNCTUATION}]+(?:['’-]\w+)*|\S")


def check_sentences(sentences: pl.DataFrame, factors: Collection[str]) -> list[str]:
    """Return a one-line warning for each likely mistake. `factors` names columns of `sentences`."""
    rows = [row for row in sentences.iter_rows(named=True) if not row.get("passage")]
    items_by_suite: dict[str | None, Items] = defaultdict(lambda: defaultdict(dict))
    for row in rows:
        if (row.get("kind") or "experimental") == "experimental":
            # SyntaxGym suites are separate designs that reuse condition names and sentences.
            items_by_suite[row.get("suite")][row["item"]][row["condition"]] = row
    warnings = [*_find_duplicates(rows), *_find_markup(rows)]
    for items in items_by_suite.values():
        warnings += _find_missing_conditions(items)
        warnings += _find_anomalous_pairs(items, [factor for factor in factors if factor != "suite"])
    return warnings


def _normalize_text(text: str | None) -> str:
    return remove_region_marks(text or "").casefold()


def _find_duplicates(rows: list[Row]) -> Iterator[str]:
    first_rows: dict[tuple[str | None, str, str], Row] = {}
    reported_items = set()
    for row in rows:
        key = row.get("suite"), _normalize_text(row.get("context")), _normalize_text(row["sentence"])
        original = first_rows.setdefault(key, row)
        if original["item"] != row["item"] and (original["item"], row["item"]) not in reported_items:
            reported_items.add((original["item"], row["item"]))
            yield (
                f"item {row['item']} ({row['condition']}) repeats item {original['item']} "
                f"({original['condition']}): {remove_region_marks(row['sentence'])!r}"
            )


def _find_markup(rows: list[Row]) -> Iterator[str]:
    matches = [(row["item"], match[0]) for row in rows if (match := MARKUP_PATTERN.search(row["sentence"]))]
    if matches:
        item, markup = matches[0]
        yield (
            f"models will read markup such as {markup!r} (item {item}) as text, "
            f"in {len(matches)} of the sentences"
        )


def _find_missing_conditions(items: Items) -> Iterator[str]:
    """Find items whose conditions are a subset of a more common set. Other sets are separate designs."""
    set_counts = Counter(frozenset(conditions) for conditions in items.values())
    condition_counts = Counter(condition for conditions in items.values() for condition in conditions)
    for item, sentences in items.items():
        conditions = frozenset(sentences)
        # A condition that only one item has is probably a misspelling of the one that it lacks.
        unique_conditions = {condition for condition in conditions if condition_counts[condition] == 1}
        shared_conditions = conditions - unique_conditions
        if not shared_conditions:
            continue
        for common_set, item_count in set_counts.most_common(10):
            missing_conditions = common_set - conditions
            is_more_common = item_count > set_counts[conditions] or set_counts[conditions] == 1
            if missing_conditions and shared_conditions < common_set and is_more_common:
                warning = f"item {item} has no sentence in {', '.join(sorted(missing_conditions))}"
                if unique_conditions:
                    warning += f", and is the only one with {', '.join(sorted(unique_conditions))}"
                yield warning
                break


def _find_anomalous_pairs(items: Items, factors: list[str]) -> Iterator[str]:
    warnings_by_item = defaultdict(list)
    for (first_condition, second_condition), pairs in _group_minimal_pairs(items, factors).items():
        for item, description in itertools.chain(
            _find_identical_pairs(pairs), _find_extra_edits(pairs), _find_mismatched_critical_words(pairs)
        ):
            warning = f"item {item}: {first_condition} and {second_condition} {description}"
            warnings_by_item[item].append((len(description), warning))
    # A mistake affects every pair that includes its sentence. The closest pair has the shortest description.
    for warnings in warnings_by_item.values():
        yield min(warnings)[1]


def _group_minimal_pairs(items: Items, factors: list[str]) -> dict[tuple[str, str], list[Pair]]:
    """Group the pairs that differ in one of `factors`, or all pairs if there is none, by their conditions."""
    pairs_by_conditions = defaultdict(list)
    for sentences in items.values():
        for conditions in itertools.combinations(sorted(sentences), 2):
            first, second = sentences[conditions[0]], sentences[conditions[1]]
            is_minimal = not factors or sum(first[factor] != second[factor] for factor in factors) == 1
            if is_minimal and len(split_words(first["sentence"])) <= MAX_COMPARED_WORDS:
                pairs_by_conditions[conditions].append((first, second))
    return pairs_by_conditions


def _find_identical_pairs(pairs: list[Pair]) -> Iterator[Anomaly]:
    identical_items = [
        first["item"]
        for first, second in pairs
        if first["sentence"] == second["sentence"] and first.get("context") == second.get("context")
    ]
    # Conditions that usually have the same sentence differ in something else, such as the task.
    if 2 * len(identical_items) <= len(pairs):
        for item in identical_items:
            yield item, "are the same sentence"


def _find_extra_edits(pairs: list[Pair]) -> Iterator[Anomaly]:
    if len(pairs) < MIN_ITEM_COUNT:
        return
    edits_by_item = {pair[0]["item"]: _compute_edits(pair, max_gap_tokens=0) for pair in pairs}
    modal_edits, item_count = Counter(edits_by_item.values()).most_common(1)[0]
    if item_count < MAJORITY_PROPORTION * len(pairs):
        unmerged_modal_count = Counter(map(len, edits_by_item.values())).most_common(1)[0][0]
        yield from _find_excess_edit_counts(pairs, unmerged_modal_count)
        return
    # The manipulation is the same in every item, such as a comma or "that".
    for item, edits in edits_by_item.items():
        if edits != modal_edits and _count_changed_tokens(edits) > _count_changed_tokens(modal_edits):
            extra_edits = [edit for edit in edits if edit not in modal_edits] or edits
            yield item, f"differ outside the manipulation: {_format_edits(extra_edits)}"


def _find_excess_edit_counts(pairs: list[Pair], unmerged_modal_count: int) -> Iterator[Anomaly]:
    """Find pairs with more edits than most, in a design where the manipulated words vary by item.

    `unmerged_modal_count` is the most common number of edits before adjacent ones are merged.
    """
    edits_by_item = {pair[0]["item"]: _compute_edits(pair, MAX_GAP_TOKENS) for pair in pairs}
    modal_count, item_count = Counter(map(len, edits_by_item.values())).most_common(1)[0]
    # A manipulation is local if it changes less than half of a pair's tokens.
    local_pair_count = sum(
        2 * _count_changed_tokens(edits_by_item[pair[0]["item"]]).total() < _count_tokens(pair)
        for pair in pairs
    )
    is_local = local_pair_count >= MAJORITY_PROPORTION * len(pairs)
    is_consistent = item_count >= min(MODAL_EDIT_COUNT_PROPORTION * len(pairs), len(pairs) - 1)
    if is_local and is_consistent:
        for item, edits in edits_by_item.items():
            if len(edits) > max(modal_count, unmerged_modal_count):
                comparison = f"differ in {len(edits)} places, and most items in {modal_count}"
                yield item, f"{comparison}: {_format_edits(edits)}"


def _find_mismatched_critical_words(pairs: list[Pair]) -> Iterator[Anomaly]:
    texts = {
        first["item"]: (_get_critical_text(first), _get_critical_text(second)) for first, second in pairs
    }
    mismatches = {item: (first, second) for item, (first, second) in texts.items() if first != second}
    if len(pairs) >= MIN_ITEM_COUNT and len(mismatches) <= (1 - MAJORITY_PROPORTION) * len(pairs):
        for item, (first, second) in mismatches.items():
            yield item, f"have different critical words, unlike most items: {first!r} and {second!r}"


def _get_critical_text(row: Row) -> str:
    """Return the critical word or region without case or punctuation, or "" if there is neither."""
    if row.get("critical_word"):
        text = split_words(row["sentence"])[int(row["critical_word"]) - 1]
    elif row.get("critical_region"):
        text = " ".join(split_regions(row["sentence"])[int(row["critical_region"]) - 1])
    else:
        return ""
    return " ".join(re.findall(r"\w+", text.casefold()))


def _tokenize_sentence(row: Row) -> list[str]:
    # The next word determines the choice of "a" or "an", so that is not a separate difference.
    tokens = TOKEN_PATTERN.findall(_normalize_text(row["sentence"]))
    return ["a" if token == "an" else token for token in tokens]


def _count_tokens(pair: Pair) -> int:
    return sum(len(_tokenize_sentence(row)) for row in pair)


def _compute_edits(pair: Pair, max_gap_tokens: int) -> tuple[Edit, ...]:
    """Return the spans in which `pair` differs, merging those that are at most `max_gap_tokens` apart."""
    first_tokens, second_tokens = map(_tokenize_sentence, pair)
    matcher = difflib.SequenceMatcher(None, first_tokens, second_tokens, autojunk=False)
    spans: list[tuple[slice, slice]] = []
    for tag, first_start, first_end, second_start, second_end in matcher.get_opcodes():
        if tag == "equal":
            continue
        if spans and first_start - spans[-1][0].stop <= max_gap_tokens:
            first_start, second_start = (span.start for span in spans.pop())
        spans.append((slice(first_start, first_end), slice(second_start, second_end)))
    return tuple((" ".join(first_tokens[first]), " ".join(second_tokens[second])) for first, second in spans)


def _count_changed_tokens(edits: Iterable[Edit]) -> Counter[tuple[int, str]]:
    """Count the tokens of `edits`, by the index of their sentence in the pair and by their text."""
    return Counter((side, token) for edit in edits for side in (0, 1) for token in edit[side].split())


def _format_edits(edits: Iterable[Edit]) -> str:
    return "; ".join(
        f"{first!r} against {second!r}" if first and second else f"{first or second!r} is in only one"
        for first, second in edits
    )
