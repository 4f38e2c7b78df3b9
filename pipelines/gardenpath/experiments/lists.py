"""Latin-square lists. A list has every item once, and an item's conditions are equally frequent overall."""

import math
from collections import defaultdict
from typing import Any, NamedTuple

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.studies.format import Study
from gardenpath.text import remove_region_marks

MAX_LIST_COUNT = 64
TRIAL_SCHEMA = {"group": pl.Int64} | dict.fromkeys(
    ("item", "condition", "sentence", "kind", "context", "question", "answer", "question_kind"), pl.String
)

type Row = dict[str, Any]
# An item's sentences, by condition.
type Item = dict[str, Row]


class Design(NamedTuple):
    """The kind and the conditions of a set of items that rotate through the lists together."""

    kind: str
    conditions: tuple[str, ...]


class LatinSquare(NamedTuple):
    trials: pl.DataFrame  # A row for each trial of each list.
    notes: list[str]


def build_latin_square(study: Study) -> LatinSquare:
    items_by_design = _group_items_by_design(study)
    condition_counts = sorted({len(design.conditions) for design in items_by_design})
    list_count = math.lcm(*condition_counts)
    if list_count > MAX_LIST_COUNT:
        raise GardenpathError(
            f"{study.name} has items with {', '.join(map(str, condition_counts))} conditions, "
            f"which would require {list_count} lists; the limit is {MAX_LIST_COUNT}"
        )
    questions_by_sentence = defaultdict(list)
    for row in study.tables["questions"].to_dicts():
        questions_by_sentence[row["item"], row["condition"]].append(row)
    trials = []
    for list_index in range(list_count):
        for (_, conditions), items in items_by_design.items():
            for item_index, item in enumerate(items):
                cycle, offset = divmod(item_index, len(conditions))
                sentence = item[conditions[(offset + list_index) % len(conditions)]]
                # The question changes once per cycle of conditions, so that the two are not confounded.
                questions = questions_by_sentence[sentence["item"], sentence["condition"]]
                question = questions[cycle % len(questions)] if questions else None
                trials.append(_build_trial(list_index + 1, sentence, question))
    notes = [
        f"{len(items)} items can't be shared equally among {len(conditions)} conditions "
        f"({', '.join(conditions)}), so a list has more of some conditions than of others."
        for (_, conditions), items in items_by_design.items()
        if len(items) % len(conditions)
    ]
    if any(len(questions) > 1 for questions in questions_by_sentence.values()):
        notes.append(
            "Some sentences have several questions. A trial asks one, and the items take them in turn."
        )
    if not any(design.kind == "filler" for design in items_by_design):
        notes.append("The study has no fillers.")
    return LatinSquare(pl.DataFrame(trials, schema=TRIAL_SCHEMA), notes)


def _group_items_by_design(study: Study) -> dict[Design, list[Item]]:
    sentences = study.tables["sentences"]
    if sentences.is_empty() or sentences["text_missing"].any():
        raise GardenpathError(f"{study.name} lacks the text of its sentences; add its items first")
    if sentences["passage"].is_not_null().any():
        raise GardenpathError(f"{study.name} has passages, whose sentences can't be shuffled into lists")
    condition_order = list(dict.fromkeys(sentences["condition"]))
    items_by_design = defaultdict(list)
    for (kind, _), rows in sentences.group_by("kind", "item", maintain_order=True):
        if kind == "experimental":
            items = [{row["condition"]: row for row in rows.to_dicts()}]
        else:
            # Every participant reads every filler, even where two fillers have the same item number.
            items = [{row["condition"]: row} for row in rows.to_dicts()]
        for item in items:
            items_by_design[Design(kind, tuple(sorted(item, key=condition_order.index)))].append(item)
    return items_by_design


def _build_trial(list_number: int, sentence: Row, question: Row | None) -> Row:
    trial = {name: sentence[name] for name in ("item", "condition", "kind")} | {
        "group": list_number,
        "sentence": remove_region_marks(sentence["sentence"]),
        "context": remove_region_marks(sentence["context"] or "") or None,
    }
    if question:
        trial |= {
            "question": question["question"],
            "answer": question["answers"],
            "question_kind": question["kind"],
        }
    return trial
