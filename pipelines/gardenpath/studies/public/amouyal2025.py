"""Amouyal et al. (2025): participants' answers to yes/no questions on four kinds of garden path."""

from functools import partial
from pathlib import Path

import polars as pl

from gardenpath.studies.public.conversion import (
    AMBIGUITY_LEVELS,
    build_condition_name,
    number_by_first_appearance,
    read_raw_csv,
)
from gardenpath.studies.public.source import PublicStudy, Source
from gardenpath.studies.words import SENTENCE_KEY

# Keyed by the source's name for each experiment, which is also the key of its stimuli in `sources`.
CONSTRUCTIONS = {"nps": "NP/S", "npvp": "NP/VP", "reduced_relative": "MV/RR", "subj_obj": "NP/Z"}
QUESTION_TYPES = {"gp_question": "misreading", "simple_question": "simple"}


def convert_files(files: dict[str, Path]) -> dict[str, pl.DataFrame]:
    stimuli = pl.concat(_read_stimuli(files[experiment], name) for experiment, name in CONSTRUCTIONS.items())
    answers = (
        read_raw_csv(files["human_answers"])
        .filter(pl.col("origins").is_in(list(CONSTRUCTIONS)))
        .select(
            "sentence",
            "question",
            participant=number_by_first_appearance(pl.col("id")),
            recorded_correct="correct",
        )
    )
    question_key = ["sentence", "question"]
    answered_stimuli = stimuli.join(answers, on=question_key, how="semi", maintain_order="left")
    sentences = answered_stimuli.select(*SENTENCE_KEY, "sentence", "construction", "ambiguity")
    return {
        "sentences": sentences.unique(maintain_order=True),
        "questions": answered_stimuli.drop("sentence", "construction", "ambiguity"),
        "answers": answers.join(answered_stimuli, on=question_key, how="left", maintain_order="left").select(
            "participant", *SENTENCE_KEY, "question", "recorded_correct"
        ),
    }


def _read_stimuli(path: Path, construction: str) -> pl.DataFrame:
    is_control = pl.col("sent_type").str.contains("(?i)nongp")
    return (
        read_raw_csv(path)
        .with_columns(
            construction=pl.lit(construction),
            ambiguity=is_control.replace_strict({False: "ambiguous", True: "unambiguous"}),
        )
        .select(
            "sentence",
            "question",
            "construction",
            "ambiguity",
            # Set ids are unique only within an experiment.
            item=build_condition_name("construction") + "-" + pl.col("set_id").str.extract(r"(\d+)"),
            condition=build_condition_name("construction", "ambiguity"),
            question_type=pl.col("quest_type").str.to_lowercase().replace_strict(QUESTION_TYPES),
            answers="correct_answer",
            kind=pl.lit("yes_no"),
        )
    )


_create_source = partial(
    Source,
    "samsam3232/comparing_humans_llms_processing_difficulties",
    "072efefa01cb9716c2d14752eb1d4bf9830b0b81",
)
STUDY = PublicStudy(
    settings={
        "title": "Yes/no comprehension of four kinds of garden path",
        "citation": "Amouyal et al. (2025). Data of a comparison of people's and language models' "
        "sentence processing difficulties.",
        "licence": "MIT",
        "url": "https://github.com/samsam3232/comparing_humans_llms_processing_difficulties",
        "note": "Each question has ten answers, and most people gave only one. The source records "
        "whether an answer was right, not the answer. No is always right for a misreading question, "
        "and Yes for a simple one.",
        "measures": ["yes_no"],
        "factors": {"construction": list(CONSTRUCTIONS.values()), "ambiguity": AMBIGUITY_LEVELS},
        "contrast": "ambiguity",
    },
    sources={
        "nps": _create_source(
            "data/nps_human_base_data.csv", "a178f7294b40832fa3b02bdc8808490177d6f8f693b02d3222a187b6173300bb"
        ),
        "npvp": _create_source(
            "data/npvp_human_base_data.csv",
            "5b30094d0240bebc9dbb8ec2f3aabcceea41c00f9a63cd4a0a0d2aa8497abd78",
        ),
        "reduced_relative": _create_source(
            "data/reduced_relative_human_base_data.csv",
            "236a7b75b8b569d7838375dae7bf15606ace53e91c3887319e2e12678836c759",
        ),
        "subj_obj": _create_source(
            "data/extended_gardenpath_experiments.csv",
            "6821ef134fd0656447c75bc21e3789497a4ddc67d032b8cc0c8a1a2d8ecf7d02",
        ),
        "human_answers": _create_source(
            "results/human_results/humans.csv",
            "2e14a20f7906e230c326631ce5653cfd5d6a6a8fd101caa9767854d521bd15af",
        ),
    },
    convert=convert_files,
    tables_sha256="b840ea0ecc038e5bb4722e32ee6d000a9c1eb2b71a96eb2ce73a6b6b57b7e881",
)
