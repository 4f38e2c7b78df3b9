"""Irwin, Wilson and Marantz (2023): questions on garden paths, with participants' and models' answers."""

from functools import partial
from pathlib import Path

import polars as pl

from gardenpath.studies.public.conversion import (
    AMBIGUITY_LEVELS,
    collapse_whitespace,
    number_by_first_appearance,
    read_raw_csv,
    replace_text_with_key,
    unescape_ibex_text,
)
from gardenpath.studies.public.source import PublicStudy, Source
from gardenpath.studies.words import SENTENCE_KEY, split_sentences

STRUCTURES = {"GP": "garden_path", "LC": "local_coherence"}
QUESTION_TYPES = {
    "AM": "agent_matrix",
    "PM": "patient_matrix",
    "PE": "ambiguous_argument",
    "A1": "matrix_action",
    "A2": "embedded_action",
}
MODEL_SHEETS = {
    "twmkn9/bert-base-uncased-squad2": "GP_BERT_bert-base-uncased-squad",
    "Shobhank-iiitdwd/bert-large-uncased-squad2-QA": "GP_BERT_bert-large-uncased-squa",
    "deepset/roberta-base-squad2": "GP_BERT_roberta-base-squad2",
    "deepset/roberta-large-squad2": "GP_BERT_roberta-large-squad2",
}
CASED_BERT = "deepset/bert-base-cased-squad2"
# Three LC-A sentences give the last noun as their second entity, where every other sentence gives the person.
SECOND_ENTITY_CORRECTIONS = {"invitation": "boy", "medal": "general", "fee": "inspector"}
RELATIVE_CLAUSE_PATTERN = " who (?:was|were) "


def convert_files(files: dict[str, Path]) -> dict[str, pl.DataFrame]:
    questions = _build_questions(read_raw_csv(files["stimuli"]))
    sentences = (
        questions.select(*SENTENCE_KEY, "sentence", "structure", "ambiguity")
        .unique()
        .sort(SENTENCE_KEY)
        .cast({"item": pl.String})
    )
    nouns = replace_text_with_key(_read_probed_nouns(files["probe"]), sentences)
    return {
        "sentences": sentences,
        "questions": questions.sort(*SENTENCE_KEY, "question_type").drop(
            "sentence", "structure", "ambiguity"
        ),
        "answers": replace_text_with_key(_read_human_answers(files["human_answers"]), sentences),
        "published_answers": replace_text_with_key(_read_model_answers(files), sentences),
        "entities": _build_entities(nouns, split_sentences(sentences)),
    }


def _build_questions(stimuli: pl.DataFrame) -> pl.DataFrame:
    sentence = pl.col("sentence")
    # The source has no items. An item's four sentences have the same words, except for one "waved to".
    item_words = (
        sentence.str.replace(RELATIVE_CLAUSE_PATTERN, " ")
        .str.replace("waved to", "waved at")
        .str.extract_all(r"\w+")
        .list.sort()
        .list.join(" ")
    )
    # Ambiguity is derived from the sentence, because the codes of two rows are incorrect.
    is_control = sentence.str.contains(RELATIVE_CLAUSE_PATTERN)
    structure = pl.col("code").str.head(2)
    answer_lines = (
        pl.col("answers.all.B").str.split("\n").list.eval(collapse_whitespace("").replace("", None))
    )
    return stimuli.with_columns(sentence=collapse_whitespace("context")).select(
        "sentence",
        item=number_by_first_appearance(item_words),
        condition=structure + is_control.replace_strict({False: "-A", True: "-U"}),
        structure=structure.replace_strict(STRUCTURES),
        ambiguity=is_control.replace_strict({False: "ambiguous", True: "unambiguous"}),
        question_type=pl.col("code").str.tail(2).replace_strict(QUESTION_TYPES),
        question=collapse_whitespace("question"),
        answers=answer_lines.list.drop_nulls().list.unique(maintain_order=True).list.join("|"),
        kind=pl.lit("span"),
        published_condition="code",
    )


def _read_human_answers(path: Path) -> pl.DataFrame:
    return read_raw_csv(path).select(
        participant=number_by_first_appearance(pl.col("12")),
        sentence=collapse_whitespace("context"),
        question=collapse_whitespace("question"),
        answer=unescape_ibex_text("17"),
        recorded_correct="Correct",
    )


def _read_model_answers(files: dict[str, Path]) -> pl.DataFrame:
    answers_by_model = {
        model: pl.read_excel(files["models"], sheet_name=sheet) for model, sheet in MODEL_SHEETS.items()
    } | {CASED_BERT: read_raw_csv(files["cased_bert"])}
    return pl.concat(
        rows.select(
            model=pl.lit(model),
            sentence=collapse_whitespace("Context"),
            question=collapse_whitespace("Question"),
            answer=collapse_whitespace("Model_Ans"),
            recorded_correct=pl.col("Correct").cast(pl.Int32),
        )
        for model, rows in answers_by_model.items()
    )


def _read_probed_nouns(path: Path) -> pl.DataFrame:
    return (
        read_raw_csv(path, separator="\t")
        .select(
            sentence=collapse_whitespace("context"),
            first="p1",
            second=pl.col("p2").replace(SECOND_ENTITY_CORRECTIONS),
        )
        .unpivot(index="sentence", variable_name="entity", value_name="word")
    )


def _build_entities(nouns: pl.DataFrame, words: pl.DataFrame) -> pl.DataFrame:
    return (
        nouns.join(
            words.with_columns(pl.col("word").str.strip_chars(".")), on=[*SENTENCE_KEY, "word"], how="left"
        )
        .select(*SENTENCE_KEY, "entity", "word_index")
        .sort(pl.col("item").cast(pl.Int32), "condition", "entity")
    )


_create_source = partial(Source, "kyrawilson/gardenBERT", "b95032b060ea53591887dbf6d9f02caf604afa02")
STUDY = PublicStudy(
    settings={
        "title": "BERT shows garden path effects",
        "citation": "Tovah Irwin, Kyra Wilson and Alec Marantz (2023). BERT Shows Garden Path Effects. EACL.",
        "analysis": {"engine": "statsmodels"},
        "licence": "MIT",
        "url": "https://github.com/kyrawilson/gardenBERT",
        "note": "Two questions that were released as LC-A are on an LC-U sentence, and three probed nouns "
        "were the wrong ones; both are corrected here. "
        "The released scores of people's answers are exact matches, not the scoring of the paper's Table 1.",
        "measures": ["qa", "roles"],
        "factors": {"structure": list(STRUCTURES.values()), "ambiguity": AMBIGUITY_LEVELS},
        "contrast": "ambiguity",
    },
    sources={
        "stimuli": _create_source(
            "QA experiment/EMNLP 2022/Garden path stimuli - 4.csv",
            "fcdb0af4dc21b6379856788c8f4cb483bc1d9d17d53fdc704a805a803f507ab4",
        ),
        "human_answers": _create_source(
            "QA experiment/results1-74_scored.csv",
            "c9f85d35e262759fdb500cbf5913b6d56ed777b71269245d95c559a6d24964c2",
        ),
        "models": _create_source(
            "QA experiment/EACL 2023/BERT_large_results.xlsx",
            "06d750aaf10f1844843d51942d3de0ad8e3472e47fb80a3bdd1163a3f3d30427",
        ),
        "cased_bert": _create_source(
            "QA experiment/EMNLP 2022/GP_BERT.csv",
            "b1cedce7b46785276c98990525c46ef81a1b9184b423dbdd2189ced5c152928a",
        ),
        "probe": _create_source(
            "Probe/garden_paths.tsv", "3d61efa1440741ad3e8c69c8f4f15980e97ff4c68d9464b1323fe456ce3220a6"
        ),
    },
    convert=convert_files,
    tables_sha256="69582d827a08935dbe1252540071ce305c5e33bef37aba46c27b7553930db00c",
)
