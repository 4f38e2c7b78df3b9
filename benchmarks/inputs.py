"""The benchmarks' inputs, from the public studies in data/."""

from functools import cache
from pathlib import Path

import polars as pl

from gardenpath.studies.read import read_study
from gardenpath.studies.relations import build_study_relations


@cache
def load_study_relations(name: str) -> dict[str, pl.DataFrame]:
    return build_study_relations([read_study(Path("data") / name)])


def load_sentences(study_name: str, count: int | None = None) -> pl.DataFrame:
    return (
        load_study_relations(study_name)["sentences"].select("sentence").unique(maintain_order=True)[:count]
    )


def load_stories(count: int) -> pl.DataFrame:
    """Return the first `count` texts of Natural Stories, each as one value of the column `sentence`."""
    passages = load_study_relations("natural_stories")["sentences"].group_by("passage", maintain_order=True)
    return passages.agg(pl.col("sentence").str.join(" ")).select("sentence").head(count)


def load_questions(count: int) -> pl.DataFrame:
    relations = load_study_relations("irwin2023")
    questions = relations["questions"].join(relations["sentences"], on="sentence_id", maintain_order="left")
    return questions.select("sentence", "question").head(count)
