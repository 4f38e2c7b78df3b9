"""The description of the resulting study in an import's summary."""

from typing import Any

import polars as pl

from gardenpath.importing.schema import HAS_CRITICAL_MARK
from gardenpath.studies.format import EXPERIMENTAL, LEVEL, RESPONSE_TABLES, Study
from gardenpath.text import split_regions, split_words

MAX_EXAMPLES = 8


def describe_study(study: Study) -> list[str]:
    sentences, settings = study.tables["sentences"], study.settings
    items = sentences.filter(EXPERIMENTAL)
    kind_counts = sentences.filter(~EXPERIMENTAL)["kind"].value_counts().sort("kind")
    participants = pl.concat([study.tables[name]["participant"] for name in RESPONSE_TABLES]).drop_nulls()
    counts = [
        f"{items['item'].n_unique():,} items in {items['condition'].n_unique()} conditions",
        *(f"{count:,} {kind}" for kind, count in kind_counts.rows()),
        f"{participants.n_unique():,} participants",
    ]
    lines = [f"factor {name}: {', '.join(levels)}" for name, levels in settings.factors.items()]
    variables = study.tables["variables"].select("variable", LEVEL).unique(maintain_order=True)
    lines += [f"variable {name}: one for each {level}" for name, level in variables.rows()]
    if settings.contrast:
        first_level, second_level, *_ = settings.factors[settings.contrast]
        lines.append(f"effect: {first_level} minus {second_level}")
    examples = items.filter(HAS_CRITICAL_MARK).unique("condition", keep="first", maintain_order=True)
    lines += map(_format_example, examples.head(MAX_EXAMPLES).to_dicts())
    lines.append(f"measures: {', '.join(settings.measures) or 'none'}")
    return [f"{study.name} now has {', '.join(counts)}", *(f"  {line}" for line in lines)]


def _format_example(row: dict[str, Any]) -> str:
    """Format a sentence with its critical word or region in brackets, for the user to check."""
    if position := row["critical_word"]:
        texts, separator = split_words(row["sentence"]), " "
    else:
        position = row["critical_region"]
        texts, separator = list(map(" ".join, split_regions(row["sentence"]))), " | "
    texts[position - 1] = f"[{texts[position - 1]}]"
    return f"{row['condition']}: {separator.join(texts[max(0, position - 20) : position + 20])}"
