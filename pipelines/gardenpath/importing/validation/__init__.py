"""Stage 5: check the resulting study. `StudyBuilder.batches` locates the new rows in their files."""

from pathlib import Path

from gardenpath.errors import GardenpathError
from gardenpath.importing.report import ImportReport
from gardenpath.importing.schema import HAS_CRITICAL_MARK, HAS_TEXT
from gardenpath.importing.study_builder import StudyBuilder
from gardenpath.importing.validation.rewording import validate_rewording
from gardenpath.studies.checks import check_sentences
from gardenpath.studies.format import EXPERIMENTAL, RESPONSE_TABLES, Study
from gardenpath.studies.write import build_study

MAX_SENTENCE_WARNINGS = 15


def validate_import(builder: StudyBuilder) -> tuple[Study, ImportReport]:
    """Return the validated study, with notes and warnings about it. Raise if it must not be stored."""
    _validate_raw_file_locations(builder.raw_files, builder.directory.parent)
    validate_rewording(builder)
    study = build_study(builder.directory, builder.settings, builder.tables)
    added_tables = builder.report.added_row_counts.keys()
    report = _check_completeness(study, has_new_readings="readings" in added_tables)
    if "sentences" in added_tables:
        warnings = check_sentences(study.tables["sentences"].filter(HAS_TEXT), study.settings.factors)
        report.warnings += warnings[:MAX_SENTENCE_WARNINGS]
        if len(warnings) > MAX_SENTENCE_WARNINGS:
            report.warnings.append(f"and {len(warnings) - MAX_SENTENCE_WARNINGS} more such")
    return study, report


def _validate_raw_file_locations(raw_files: list[Path], data_directory: Path) -> None:
    """Reject a file with participant ids inside `data_directory`, unless it is a table of a study."""
    root, table_names = data_directory.resolve(), [f"{name}.csv" for name in RESPONSE_TABLES]
    for path in raw_files:
        is_study_table = path.resolve().parent.parent == root and path.name in table_names
        if path.resolve().is_relative_to(root) and not is_study_table:
            raise GardenpathError(
                f"{path} has participant ids, and all of {data_directory} is shared; move it out first"
            )


def _check_completeness(study: Study, has_new_readings: bool) -> ImportReport:
    """Report a missing contrast, missing answers and missing critical marks."""
    report, tables = ImportReport(), study.tables
    has_participants = any(tables[name]["participant"].is_not_null().any() for name in RESPONSE_TABLES)
    if not study.settings.contrast and study.settings.factors and tables["predictions"].is_empty():
        report.notes.append(
            "no two-level factor varies within items; --contrast FACTOR=FIRST,SECOND names the effect"
        )
    if has_new_readings and has_participants and tables["questions"].height and tables["answers"].is_empty():
        report.notes.append("the items have questions, but no answers to them were found")
    items = tables["sentences"].filter(EXPERIMENTAL)
    is_unmarked = items.height and items.filter(HAS_CRITICAL_MARK).is_empty()
    if is_unmarked and (tables["readings"].height or not has_participants):
        report.warnings.append(
            "no critical word or region is marked, so no effect can be computed; mark it with *asterisks*, "
            "a critical_word column or --critical-word N, and add the items again with --replace"
        )
    return report
