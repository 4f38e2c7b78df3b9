"""The report's heading and introduction: the definition of a garden path, and the scope of this build."""

from gardenpath_analysis.database import Database, Record, run_query
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.report.studies import STARTER_STUDY, format_study_name, list_user_studies
from gardenpath_analysis.report.tables import join_words

DEFAULT_HEADING = "Where do language models stumble as people do?"
MAX_HEADING_TITLES = 3
GARDEN_PATH_DEFINITION = (
    "A garden-path sentence leads its reader into a wrong analysis. In “While the cook stirred the soup "
    "boiled over”, the soup first seems to be what was stirred, and readers stumble at “boiled”. With a "
    "comma after “stirred”, they don't. The difference between such a pair is the garden-path effect."
)
MEASURE_DESCRIPTIONS = {
    "qa": "answers to questions about the sentences",
    "yes_no": "answers to questions about the sentences",
    "roles": "what hidden states hold of who did what",
    "surprisal": "how unexpected each word is (surprisal)",
    "signalling_fraction": "how far a word overturns the expected parses (signalling fraction)",
    "reanalysis": "how many earlier attachments a word undoes (reanalysis)",
    "commitment": "how seldom a sentence is continued the right way (commitment)",
}


def build_heading(db: Database) -> str:
    """Return the titles of the user's studies, or `DEFAULT_HEADING` if there are none or too many."""
    sql = "FROM studies WHERE list_contains(?, study) ORDER BY study"
    titles = run_query(db, sql, list_user_studies(db))["title"]
    return "; ".join(titles) if 0 < len(titles) <= MAX_HEADING_TITLES else DEFAULT_HEADING


def build_overview(db: Database) -> list[str]:
    """Return the paragraphs of the introduction."""
    return [GARDEN_PATH_DEFINITION, " ".join(filter(None, [_describe_studies(db), _describe_models(db)]))]


def _describe_studies(db: Database) -> str:
    sizes = {row["study"]: row for row in run_query(db, load_query("report/study_sizes")).to_dicts()}
    user_studies = [study for study in list_user_studies(db) if study in sizes]
    public_studies = [study for study in sizes if study not in (*user_studies, STARTER_STUDY)]
    # The starter study is described only if there is no other.
    detailed_studies = user_studies if user_studies or public_studies else list(sizes)
    clauses = [_describe_study_size(db, sizes[study]) for study in detailed_studies]
    if public_studies:
        sentence_count = sum(sizes[study]["sentence_count"] for study in public_studies)
        noun = "studies" if len(public_studies) > 1 else "study"
        clauses.append(f"{sentence_count:,} sentences from {len(public_studies)} public {noun}")
    return f"This report covers {'; '.join(clauses)}." if clauses else ""


def _describe_study_size(db: Database, size: Record) -> str:
    clause = f"{format_study_name(db, size['study'])}, with {size['sentence_count']:,} sentences"
    return f"{clause} and {size['participant_count']:,} readers" if size["participant_count"] else clause


def _describe_models(db: Database) -> str:
    runs = run_query(db, "SELECT stage, model FROM provenance ORDER BY entry_order")
    model_count = runs["model"].n_unique()
    if not model_count:
        return ""
    measures = dict.fromkeys(
        MEASURE_DESCRIPTIONS.get(stage, stage.replace("_", " ")) for stage in runs["stage"]
    )
    noun = "models" if model_count > 1 else "model"
    return f"From {model_count} language {noun} it takes {join_words(list(measures))}."
