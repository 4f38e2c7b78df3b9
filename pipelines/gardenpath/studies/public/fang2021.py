"""A course project's self-paced reading trials, by region, in the design of Sturt et al. (1999)."""

from pathlib import Path

import polars as pl

from gardenpath.studies.public.conversion import (
    AMBIGUITY_LEVELS,
    READING_MEASURES,
    build_condition_name,
    number_by_first_appearance,
    read_raw_csv,
    unescape_ibex_text,
)
from gardenpath.studies.public.source import PublicStudy, Source
from gardenpath.studies.words import SENTENCE_KEY
from gardenpath.text import REGION_MARK

CRITICAL_REGION = 3


def convert_files(files: dict[str, Path]) -> dict[str, pl.DataFrame]:
    # The rows have six more cells than the header has names.
    trials = read_raw_csv(files["trials"], truncate_ragged_lines=True).select(
        measure=pl.lit("self_paced"),
        participant=number_by_first_appearance(pl.col("Subject")),
        item="Item",
        condition=build_condition_name("Complement_type", "Ambiguity"),
        construction="Complement_type",
        ambiguity="Ambiguity",
        region=pl.col("region").cast(pl.Int32),
        word=unescape_ibex_text("word").str.strip_chars(),
        value="RT",
    )
    sentences = (
        trials.unique([*SENTENCE_KEY, "region", "word"])
        .group_by(*SENTENCE_KEY, "construction", "ambiguity")
        .agg(sentence=pl.col("word").sort_by("region").str.join(REGION_MARK), critical_region=CRITICAL_REGION)
        .sort(SENTENCE_KEY)
    )
    return {"sentences": sentences, "readings": trials.drop("construction", "ambiguity")}


STUDY = PublicStudy(
    settings={
        "title": "Self-paced reading of NP/S and NP/Z sentences, by region",
        "citation": "Fang (2021). Structural-Change-L2-Sentence-Processing. A project of the course "
        "Data Science for Linguists.",
        "analysis": {"engine": "statsmodels"},
        "licence": "MIT",
        "url": "https://github.com/Data-Sci-2021/Structural-Change-L2-Sentence-Processing",
        "note": "Real trials of 17 native speakers on 16 items: small and noisy. An item's ambiguous and "
        "unambiguous sentences differ in their wording too, so they are not minimal pairs.",
        "measures": READING_MEASURES,
        "factors": {"construction": ["NP/Z", "NP/S"], "ambiguity": AMBIGUITY_LEVELS},
        "contrast": "ambiguity",
    },
    sources={
        "trials": Source(
            "Data-Sci-2021/Structural-Change-L2-Sentence-Processing",
            "347d1d5cff38268e325a4431c804055bad6ac4e8",
            "Data_Samples/SPR_Sample_for_DS_class.csv",
            "b0ce67776006497260075f0e12bac7e9350bc746ecc0d6742aa3f06dd827dbff",
        )
    },
    convert=convert_files,
    tables_sha256="05cc7ec6334bee9814924123e390a427c74f5d268c81524a3a3d0e183274b9d7",
)
