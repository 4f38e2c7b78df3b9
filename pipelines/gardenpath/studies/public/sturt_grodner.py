"""Sturt et al. (1999) and Grodner et al. (2003), from the stimuli that Wang and Sadrzadeh released."""

from pathlib import Path

import polars as pl

from gardenpath.studies.public.conversion import (
    AMBIGUITY_LEVELS,
    READING_MEASURES,
    build_condition_name,
    read_raw_csv,
)
from gardenpath.studies.public.source import PublicStudy, Source
from gardenpath.text import REGION_MARK

STURT_ITEM_COUNT = 32
# Published effects. Each study's `note` cites their source.
STURT_MS_PER_REGION = {"NP/S": 87, "NP/Z": 400}
GRODNER_MS_PER_WORD = {"NP/S": 17, "NP/Z": 64}


def convert_sturt(files: dict[str, Path]) -> dict[str, pl.DataFrame]:
    # NP/Z sentence n + 32 is NP/S sentence n reworded, so the two are one item.
    sentences = _read_sentences(files["stimuli"], "Sturt").with_columns(
        item=pl.col("item") % STURT_ITEM_COUNT + 1,
        condition=build_condition_name("construction", "ambiguity"),
    )
    return {
        "sentences": sentences.drop("modified").sort("item", "condition"),
        "effects": _build_effects(STURT_MS_PER_REGION, "region"),
    }


def convert_grodner(files: dict[str, Path]) -> dict[str, pl.DataFrame]:
    sentences = (
        _read_sentences(files["stimuli"], "Grodner")
        .with_columns(pl.col("item") + 1, pl.col("modified").replace({"0": "unmodified", "1": "modified"}))
        .with_columns(condition=build_condition_name("construction", "ambiguity", "modified"))
    )
    return {
        "sentences": sentences.sort("item", "condition"),
        "effects": _build_effects(GRODNER_MS_PER_WORD, "word"),
    }


def _read_sentences(path: Path, dataset: str) -> pl.DataFrame:
    # Two of Sturt's sentences have a noun in the critical region, unlike the item's other two.
    stimulus = pl.col("Stimulus").str.replace("sensational/story would", "sensational story/would")
    return (
        read_raw_csv(path)
        .filter(Dataset=dataset)
        .select(
            item=pl.col("Index").cast(pl.Int32),
            # Four of Grodner's sentences lack their full stop.
            sentence=stimulus.str.replace_all("/", REGION_MARK).str.strip_chars_end(". ") + ".",
            critical_region=stimulus.str.split("/").list.len() - 1,
            construction="NP/" + pl.col("Type"),
            ambiguity=pl.col("Ambiguity").replace_strict({"A": "ambiguous", "U": "unambiguous"}),
            modified="Modified",
        )
    )


def _build_effects(effects_ms: dict[str, int], unit: str) -> pl.DataFrame:
    return pl.DataFrame(
        {"construction": list(effects_ms), "unit": unit, "effect_ms": list(effects_ms.values())}
    )


_SOURCES = {
    "stimuli": Source(
        "wangdaphne/garden-path-SF-dataset",
        "6885d32fdf3a9cd423f751c32622f734f6520f42",
        "stimuli.csv",
        "6af9777b6703adec5aa93648b45fb5c1971b45cdc3b4c9af39bce0a551ebd79f",
    )
}
_FACTORS = {"construction": ["NP/Z", "NP/S"], "ambiguity": AMBIGUITY_LEVELS}
_SETTINGS = {
    "analysis": {"engine": "statsmodels"},
    "licence": "none stated",
    "url": "https://github.com/wangdaphne/garden-path-SF-dataset",
    "measures": READING_MEASURES,
    "contrast": "ambiguity",
}
STURT = PublicStudy(
    settings=_SETTINGS
    | {
        "title": "Structural change and reanalysis difficulty",
        "citation": "P. Sturt, M. Pickering and M. Crocker (1999). Structural change and reanalysis "
        "difficulty in language comprehension. Journal of Memory and Language 40, 136-150. "
        "Stimuli as released by Daphne Wang and Mehrnoosh Sadrzadeh.",
        "note": "The reading times are not public. The two effects are published figures, from Wang and "
        "Sadrzadeh's Table 2. With the article at hand, add its 16 cell means as readings.csv. "
        "A misplaced region mark in item 7's NP/S sentences is corrected here.",
        "factors": _FACTORS,
    },
    sources=_SOURCES,
    convert=convert_sturt,
    tables_sha256="743f49762441680a047047aa0beed620502834ef6ebb6d6b9971e5a454e08fe2",
)
GRODNER = PublicStudy(
    settings=_SETTINGS
    | {
        "title": "NP/S and NP/Z sentences with and without a modifier",
        "citation": "Grodner et al. (2003). Stimuli as released by Daphne Wang and Mehrnoosh Sadrzadeh.",
        "note": "The reading times are not public. The two effects are published figures, in milliseconds "
        "a word, as quoted by van Schijndel and Linzen (2018).",
        "factors": _FACTORS | {"modified": ["modified", "unmodified"]},
    },
    sources=_SOURCES,
    convert=convert_grodner,
    tables_sha256="d719bb20164c0bec7ca8d1a07e0e5a5598d116cf55d5fe9a0d9edc6b68f82b39",
)
