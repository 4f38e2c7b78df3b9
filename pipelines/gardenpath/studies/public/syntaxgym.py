"""SyntaxGym's six garden-path suites, with the passes that were published for GPT-2."""

from functools import partial
from pathlib import Path

import polars as pl

from gardenpath.studies.public.conversion import read_raw_csv
from gardenpath.studies.public.source import PublicStudy, Source
from gardenpath.studies.syntaxgym_suite import read_suite

SUITE_SHA256 = {
    "mvrr": "5201adc7f9019caffc0bc54ca2d71db601f187d5a0dce55df0e90fd5592b2581",
    "mvrr_mod": "e6f7cea18cd1b5d22faaae0f2f9a08fecab53665dfc2926fabb1c6841637d2d2",
    "npz_ambig": "2b46dd51f5985e62527e59e7f536656e28f462e33de9e3459cd635f73d5ca5e3",
    "npz_ambig_mod": "3cac79834de52d9cc4ff9b3ab0c8c8160cd9d602f1be2e503b6b622a4a2a582a",
    "npz_obj": "6852eddee888fce984dbe7734f90bfccd185e8b4d11affb8141434d5362b5cb6",
    "npz_obj_mod": "2c7d32dbf0167750510b6d7c30788665537210246024b30d9aa6545228ecb3bc",
}


def convert_files(files: dict[str, Path]) -> dict[str, pl.DataFrame]:
    suites = [read_suite(files[name]) for name in SUITE_SHA256]
    sentences = pl.concat(suite.sentences for suite in suites)
    # The results file identifies an item by its zero-based index in its suite, not by its number.
    items = (
        sentences.select("suite", "item")
        .unique(maintain_order=True)
        .with_columns(item_index=pl.int_range(pl.len()).over("suite"))
    )
    results = read_raw_csv(files["passes"]).select(
        "suite",
        model=pl.lit("openai-community/gpt2"),
        item_index=pl.col("item").cast(pl.Int64),
        passed="correct",
    )
    return {
        "sentences": sentences,
        "predictions": pl.concat(suite.predictions for suite in suites),
        "published_passes": items.join(results, on=["suite", "item_index"], maintain_order="left").drop(
            "item_index"
        ),
    }


_create_source = partial(
    Source, "cpllab/syntactic-generalization", "43f1f86b746254406dafc89bd17b9d4976607ef6"
)
STUDY = PublicStudy(
    settings={
        "title": "SyntaxGym garden-path suites",
        "citation": "MIT Computational Psycholinguistics Lab (2020). The test suites and results of "
        "cpllab/syntactic-generalization.",
        "licence": "MIT",
        "url": "https://github.com/cpllab/syntactic-generalization",
        "note": 'Regions are joined by spaces, as for the published passes, so a model reads "ate , the" '
        'where people would read "ate, the".',
        "measures": ["surprisal"],
        "factors": {"suite": list(SUITE_SHA256)},
    },
    sources={
        name: _create_source(f"test_suites/json/{name}.json", sha256) for name, sha256 in SUITE_SHA256.items()
    }
    | {
        "passes": _create_source(
            "data/raw/sg_results/syntaxgym_results_gpt-2-pretrained_.csv",
            "2abc9cd1d16712ffef7e1a4b635b3fec1ea509d9df0d090ac351b72d26433a42",
        )
    },
    convert=convert_files,
    tables_sha256="986c9d9b96a2daf2307e0fae4cbf8739194cab3598e06dea1a9bf3a2ef5a0bdf",
)
