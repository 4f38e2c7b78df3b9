"""The explorer's data on each experimental sentence: word values, parses, completions and answers."""

from gardenpath_analysis.database import Database, Record, run_query
from gardenpath_analysis.queries import load_query

# Per prefix and source.
MAX_PARSES = 3
# Per question and verdict, so that rare correct answers are included too.
MAX_ANSWER_TEXTS = 3


def read_sentence_details(db: Database) -> dict[int, Record]:
    """Map each experimental sentence's id to its record. Null fields and empty lists of rows are omitted."""
    sentences = {
        row.pop("sentence_id"): _drop_nulls(row)
        for row in run_query(db, load_query("report/explorer/sentence_words")).iter_rows(named=True)
    }
    # Each query returns `sentence_id`, and the fields of one element of that sentence's list.
    queries_by_field = {
        "tracks": load_query("report/explorer/sentence_tracks"),
        "parses": load_query("report/explorer/sentence_parses", max_parses=MAX_PARSES),
        "completions": load_query("report/explorer/sentence_completions"),
        "questions": load_query("report/explorer/sentence_questions", max_answer_texts=MAX_ANSWER_TEXTS),
    }
    for field, sql in queries_by_field.items():
        for row in run_query(db, sql).iter_rows(named=True):
            if (sentence := sentences.get(row.pop("sentence_id"))) is not None:
                sentence.setdefault(field, []).append(_drop_nulls(row))
    return sentences


def _drop_nulls(row: Record) -> Record:
    return {name: value for name, value in row.items() if value is not None}
