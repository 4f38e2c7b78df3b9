"""The Natural Stories corpus: mean self-paced reading times of every word of ten stories."""

from functools import partial
from pathlib import Path

import polars as pl

from gardenpath.studies.public.conversion import READING_MEASURES, number_by_first_appearance, read_raw_csv
from gardenpath.studies.public.source import PublicStudy, Source

# A zone is the position of a word in its story.
WORD_KEY = ["story", "zone"]


def convert_files(files: dict[str, Path]) -> dict[str, pl.DataFrame]:
    words = (
        _read_word_table(files["words"])
        .join(_read_parse_numbers(files["parses"]), on=WORD_KEY, how="left")
        .sort(WORD_KEY)
        .with_columns(
            item=pl.format("{}-{}", "story", number_by_first_appearance(pl.col("parse")).over("story")),
            condition=pl.lit("story"),
        )
        .with_columns(word_index=pl.int_range(1, pl.len() + 1).over("item"))
    )
    sentences = words.group_by("item", "condition", passage="story", maintain_order=True).agg(
        sentence=pl.col("word").str.join(" "), kind=pl.lit("filler")
    )
    # `word` comes from the readings file, so that validation detects an off-by-one misalignment.
    readings = words.drop("word").join(
        _read_word_table(files["readings"]), on=WORD_KEY, maintain_order="left"
    )
    return {
        "sentences": sentences,
        "readings": readings.select(
            "item", "condition", "word_index", "word", measure=pl.lit("self_paced"), value="meanItemRT"
        ),
    }


def _read_word_table(path: Path) -> pl.DataFrame:
    rows = read_raw_csv(path, separator="\t", quote_char=None).rename({"item": "story"})
    return rows.cast(dict.fromkeys(WORD_KEY, pl.Int32))


def _read_parse_numbers(path: Path) -> pl.DataFrame:
    """Number the parse that has each word's first token. A token id is story.zone or story.zone.subtoken."""
    parses = pl.DataFrame({"text": path.read_text(encoding="utf-8").split("\n\n")}).with_row_index("parse")
    return (
        parses.select("parse", token=pl.col("text").str.extract_all(r"TokenId=\d+\.\d+"))
        .explode("token")
        .select("parse", pl.col("token").str.extract_groups(r"(?<story>\d+)\.(?<zone>\d+)").struct.unnest())
        .cast(pl.Int32)
        .group_by(WORD_KEY)
        .min()
    )


_create_source = partial(Source, "languageMIT/naturalstories", "4700daad696e942f5aba23c957a7423d0de66612")
STUDY = PublicStudy(
    settings={
        "title": "Natural Stories",
        "citation": "Futrell et al. The Natural Stories Corpus.",
        "licence": "CC BY-NC-SA 4.0",
        "url": "https://github.com/languageMIT/naturalstories",
        "note": "Mean reading times of each word, for calibrating predictors away from garden paths. "
        "The licence forbids commercial use.",
        "measures": READING_MEASURES,
    },
    sources={
        "words": _create_source(
            "naturalstories_RTS/all_stories.tok",
            "0e4e9bd4708aaa01d8bea342696bb83cedff679c09184545483f6f3f4ba8aca3",
        ),
        "readings": _create_source(
            "naturalstories_RTS/processed_wordinfo.tsv",
            "047d2a0b84eff99d90535d1517f7fa7d466b81fbd60e990f2f08caac04d8aa56",
        ),
        "parses": _create_source(
            "parses/ud/stories-aligned.conllx",
            "21e8bfa0fec0484f7fb66aa8220ef1817225cbfebe9ac11334ce916db1d12f41",
        ),
    },
    convert=convert_files,
    tables_sha256="b99b684dfb3f89bb9ab457075d91a958bfa469832309210bfc7c84b13ea80061",
)
