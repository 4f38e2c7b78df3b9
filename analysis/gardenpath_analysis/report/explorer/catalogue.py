"""The explorer's index: each study's pairs of sentences, tracks of word values, and sources of parses."""

from gardenpath_analysis.database import Database, Record, run_query
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.report.colors import Palette
from gardenpath_analysis.report.studies import STARTER_STUDY, list_user_studies
from gardenpath_analysis.report.titles import read_study_titles

# Each query returns `study`, and the fields of one element of that study's list.
QUERIES_BY_FIELD = {
    "pairs": "report/explorer/study_pairs",
    "tracks": "report/explorer/study_tracks",
    "sources": "report/explorer/study_sources",
}


def build_catalogue(db: Database) -> list[Record]:
    """Return the studies that have pairs: the user's first, then by descending track and pair count.

    The starter study is omitted if the repo has a user's study.
    """
    studies: dict[str, Record] = {
        name: {"name": name, "title": title} | {field: [] for field in QUERIES_BY_FIELD}
        for name, title in read_study_titles(db).items()
    }
    for field, query_name in QUERIES_BY_FIELD.items():
        for row in run_query(db, load_query(query_name)).iter_rows(named=True):
            studies[row.pop("study")][field].append(row)
    palette = Palette([track["name"] for track in study["tracks"]] for study in studies.values())
    for study in studies.values():
        for track in study["tracks"]:
            track["colour"] = palette.get_color(track["name"])
    user_studies = list_user_studies(db)
    if user_studies:
        studies.pop(STARTER_STUDY, None)
    return sorted(
        (study for study in studies.values() if study["pairs"]),
        key=lambda study: (study["name"] not in user_studies, -len(study["tracks"]), -len(study["pairs"])),
    )
