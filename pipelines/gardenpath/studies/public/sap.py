"""The classic garden paths of the Syntactic Ambiguity Processing benchmark (Huang et al. 2024)."""

from functools import partial
from pathlib import Path

import polars as pl

from gardenpath.studies.public.conversion import (
    AMBIGUITY_LEVELS,
    READING_MEASURES,
    build_condition_name,
    number_by_first_appearance,
    read_raw_csv,
    replace_text_with_key,
    unescape_ibex_text,
)
from gardenpath.studies.public.source import PublicStudy, Source
from gardenpath.studies.words import SENTENCE_KEY

CONSTRUCTIONS = {"NPZ": "NP/Z", "NPS": "NP/S", "MVRR": "MV/RR"}
# The variable name for each column of norms, by source.
NORMS = {
    "verb_bias": {"cloze_SZMbias": "completion_bias", "COCA_SZMbias": "corpus_bias"},
    "plausibility": {
        "meanrating_local": "misreading_plausibility",
        "meanrating_ultimate": "right_reading_plausibility",
        "meanrating_whole": "sentence_plausibility",
    },
}


def convert_files(files: dict[str, Path]) -> dict[str, pl.DataFrame]:
    sentences = (
        read_raw_csv(files["stimuli"])
        .select(
            pl.col("item").cast(pl.Int32),
            "ambiguity",
            sentence="Sentence",
            critical_word=pl.col("disambPosition_0idx").cast(pl.Int32) + 1,
            construction=pl.col("condition").str.extract("^(.*)_").replace_strict(CONSTRUCTIONS),
        )
        .with_columns(condition=build_condition_name("construction", "ambiguity"))
        .sort(SENTENCE_KEY)
    )
    effects = [
        _read_effects(files["item_effects"], "people", "item"),
        _read_effects(files["construction_effects"], "people"),
        _read_effects(files["gpt2_effects"], "openai-community/gpt2"),
    ]
    return {
        "sentences": sentences,
        "effects": pl.concat(effects, how="diagonal"),
        "variables": _read_norms(files, sentences),
        "readings": replace_text_with_key(_read_trials(files["trials"]), sentences),
        "predictors": replace_text_with_key(_read_surprisals(files["surprisals"]), sentences),
    }


def _read_trials(path: Path) -> pl.DataFrame:
    """Read the NP/Z trials, which the benchmark released as the comparison for its agreement items."""
    from gardenpath.studies.rds import read_rds

    return (
        read_rds(path, ["Type", "Sentence", "participant", "WordPosition", "EachWord", "RT"])
        .filter(pl.col("Type") == "NPZ", pl.col("Sentence").is_not_null())
        .select(
            measure=pl.lit("self_paced"),
            participant=number_by_first_appearance(pl.col("participant")),
            sentence=unescape_ibex_text("Sentence"),
            word_index="WordPosition",
            word=unescape_ibex_text("EachWord"),
            value="RT",
        )
    )


def _read_norms(files: dict[str, Path], sentences: pl.DataFrame) -> pl.DataFrame:
    """Read the norms. Each describes an item in one construction, so both sentences of that pair have it."""
    from gardenpath.studies.rds import read_rds

    raw_tables = {
        "verb_bias": read_raw_csv(files["verb_bias"]),
        "plausibility": read_rds(files["plausibility"], ["item", "coef", *NORMS["plausibility"]]),
    }
    norms = pl.concat(
        raw_tables[source_name]
        .select(
            pl.col("item").cast(pl.Int32),
            construction=pl.col("coef").str.strip_prefix("GPE_").replace(CONSTRUCTIONS),
            **{name: pl.col(column).cast(pl.Float64, strict=False) for column, name in names.items()},
        )
        .unpivot(index=["item", "construction"])
        for source_name, names in NORMS.items()
    )
    return (
        norms.drop_nulls()
        .join(sentences, on=["item", "construction"])
        .select("variable", *SENTENCE_KEY, pl.col("value").round(6))
        .sort("variable", *SENTENCE_KEY)
    )


def _read_surprisals(path: Path) -> pl.DataFrame:
    return read_raw_csv(path).select(
        "word",
        predictor=pl.lit("published_gpt2_surprisal"),
        sentence="Sentence",
        word_index=pl.col("word_pos").cast(pl.Int32) + 1,
        value="sum_surprisal_base2",
    )


def _read_effects(path: Path, source: str, *key_columns: str) -> pl.DataFrame:
    from gardenpath.studies.rds import read_rds

    return read_rds(path, [*key_columns, "ROI", "coef", "mean", "lower", "upper"]).select(
        *key_columns,
        source=pl.lit(source),
        construction=pl.col("coef").str.strip_prefix("GPE_").replace_strict(CONSTRUCTIONS),
        roi=pl.col("ROI").cast(pl.Int32),
        unit=pl.lit("word"),
        effect_ms="mean",
        ci_low="lower",
        ci_high="upper",
    )


_create_source = partial(Source, "caplabnyu/sapbenchmark", "15e61066d510b5349e17740e6488c976abc3e1ac")
STUDY = PublicStudy(
    settings={
        "title": "Syntactic Ambiguity Processing benchmark: classic garden paths",
        "citation": "Huang et al. (2024). The Syntactic Ambiguity Processing (SAP) benchmark.",
        "licence": "MIT",
        "url": "https://github.com/caplabnyu/sapbenchmark",
        "note": "The effects are the authors' posterior means. Trials are here for NP/Z alone, from three "
        "words before the critical word to two after it. NP/Z item 14 has an extra word in its "
        "unambiguous sentence. The variables are the authors' completion, corpus and plausibility norms.",
        "measures": READING_MEASURES,
        "factors": {"construction": list(CONSTRUCTIONS.values()), "ambiguity": AMBIGUITY_LEVELS},
        "contrast": "ambiguity",
    },
    sources={
        "stimuli": _create_source(
            "Surprisals/data/items_ClassicGP.pivot.csv",
            "fb743af2ea93c4eb0552984724977681ee9727022c1eb1c5ba7046ef586f40d5",
        ),
        "surprisals": _create_source(
            "Surprisals/data/gpt2/items_ClassicGP.gpt2.csv",
            "bf5d7f8526d346a728d65562e65fee7149f859167daaac25a67dbf3193bf7a2d",
        ),
        "item_effects": _create_source(
            "plots/spr/ClassicGP/by_item.rds",
            "605f6b8d34ead2854fe8f0b0ad966520f3b58947941d306cb95926d054207fc5",
        ),
        "construction_effects": _create_source(
            "plots/spr/ClassicGP/by_construction.rds",
            "44182ee2c52bfa919405436da8d4da90cd4504559521c2e4a7355b53dce8b73e",
        ),
        "gpt2_effects": _create_source(
            "plots/spr/ClassicGP/by_construction_gpt2.rds",
            "94b889017e01f2620d80e50f37b7ba07d8887ead4e01c5de5ac4bfd0523f47b2",
        ),
        "verb_bias": _create_source(
            "SI/Additional analysis/verbbias.csv",
            "cad7bd1211b51b00445ac23c1f5af7fda9c4b37fc1de095f0737727a2d5c5da0",
        ),
        "plausibility": _create_source(
            "SI/Additional analysis/plausibility_norming.rds",
            "3864c7dfc1439a4badd2e1b395cd60ad54e544da203da81c557129cf8ab9fe62",
        ),
        "trials": _create_source(
            "analysis/spr/Agreement/datasets/agreement_data_lstm_predicted.lstm.rds",
            "fd8863b62e8e9efbe0fcda7a1c67e4edddf08224280d1016b477fb1963b3406b",
        ),
    },
    convert=convert_files,
    tables_sha256="23e4f29d4a4e9c8687ac758917cb98f84ad81672e46480d39b584610eb6ad905",
)
