"""The studies' tables, with the measures that each study is to get in this repo."""

import polars as pl

from gardenpath import layout
from gardenpath.params import Params
from gardenpath.store.shards import Tables
from gardenpath.studies.fetch import STUDY_NAMES
from gardenpath.studies.migrations import migrate_study
from gardenpath.studies.read import read_studies
from gardenpath.studies.relations import build_study_relations


def read_study_tables(params: Params) -> Tables:
    relations = build_study_relations(list(map(migrate_study, read_studies(layout.DATA))))
    studies = relations["studies"]
    if params.analysis.run_starter == "always" or set(studies["study"]) <= set(STUDY_NAMES):
        return relations
    is_starter = pl.col("study") == "starter"
    # Probes need a corpus to learn from, and the starter's may be the only one.
    provides_corpus = (
        studies.filter(~is_starter, pl.col("measures").list.contains("roles")).height > 0
        and relations["corpus_words"].filter(~is_starter).is_empty()
    )
    retained_measures = pl.col("measures").list.filter((pl.element() == "roles") & provides_corpus)
    return relations | {
        "studies": studies.with_columns(pl.when(is_starter).then(retained_measures).otherwise("measures"))
    }
