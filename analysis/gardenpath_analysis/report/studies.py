"""Selects and names the studies that the report displays, and describes the missing ones."""

from gardenpath.studies.fetch import STUDY_NAMES
from gardenpath_analysis.database import Database, run_query
from gardenpath_analysis.report.titles import read_study_titles

STARTER_STUDY = "starter"


def list_user_studies(db: Database) -> list[str]:
    """Return the sorted names of the studies that `gardenpath fetch` does not supply."""
    names = run_query(db, "SELECT study FROM studies ORDER BY study")["study"]
    return [name for name in names if name not in STUDY_NAMES]


def list_studies_in(db: Database, from_clause: str, *, include_user_studies: bool = True) -> list[str]:
    """Return the studies that have rows in `from_clause`: the user's first, then by descending size.

    `include_user_studies=False` keeps only the built-in studies. The starter study is a fallback: it is
    returned only if no other study is, and never in a repo that has a user's study.
    """
    sql = f"""
        SELECT study FROM (SELECT DISTINCT study FROM {from_clause})
        LEFT JOIN (FROM sentences WHERE kind = 'experimental') USING (study)
        GROUP BY study ORDER BY count(sentence_id) DESC, study
    """
    names = [name for name in run_query(db, sql)["study"] if include_user_studies or name in STUDY_NAMES]
    if any(name != STARTER_STUDY for name in names) or list_user_studies(db):
        names = [name for name in names if name != STARTER_STUDY]
    return sorted(names, key=lambda name: name in STUDY_NAMES)


def get_study_title(db: Database, study: str) -> str:
    return read_study_titles(db).get(study, study)


def format_study_name(db: Database, study: str) -> str:
    """Return the noun phrase that refers to `study` in a sentence."""
    return "the model-written starter study" if study == STARTER_STUDY else f"“{get_study_title(db, study)}”"


def describe_missing_studies(db: Database, **contributions: str) -> list[str]:
    """Return a sentence for each public study in `contributions` that data/ lacks.

    `contributions` maps a study's name to what it would add. A repo that has a user's study gets none.
    """
    if list_user_studies(db):
        return []
    instructions = dict(db.sql("SELECT study, how_to_get FROM missing_studies").fetchall())
    return [
        f"A public study would give {contribution}. To get it: {instructions[study]}"
        for study, contribution in contributions.items()
        if study in instructions
    ]
