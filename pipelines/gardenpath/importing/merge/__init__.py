"""Stage 6: merge the validated study into the data directory. Only this stage writes files."""

import re
from dataclasses import replace

import polars as pl

from gardenpath.importing.merge.description import describe_study
from gardenpath.importing.merge.git_exclusion import exclude_from_git
from gardenpath.importing.options import MergeOptions
from gardenpath.importing.report import ImportReport
from gardenpath.importing.roles import normalize_name
from gardenpath.importing.schema import HAS_CRITICAL_MARK, HAS_TEXT, NOT_RECORDED
from gardenpath.importing.study_builder import StudyBuilder
from gardenpath.studies.format import CURRENT_FORMAT, EXPERIMENTAL, SETTINGS_FILE, Study
from gardenpath.studies.write import serialize_study, write_files


def merge_study(study: Study, builder: StudyBuilder, options: MergeOptions) -> ImportReport:
    """Write `study` and its participant key, and exclude the raw files from git, unless `options.dry_run`."""
    study = _enable_new_measures(study, builder.stored_study)
    report = exclude_from_git(builder.directory.parent.parent, builder.raw_files, options.dry_run)
    report.study_description = describe_study(study)
    if options.dry_run:
        return report
    contents, settings_path = serialize_study(study), builder.directory / SETTINGS_FILE
    if study.settings == builder.stored_study.settings and settings_path.exists():
        # This preserves the user's comments. A format 1 study is also a valid format 2 study.
        contents[SETTINGS_FILE] = re.sub(
            rb"(?m)^format: *1\b", b"format: %d" % CURRENT_FORMAT, settings_path.read_bytes()
        )
    write_files(builder.directory, contents)
    try:
        builder.participant_key.write_file(study.tables)
    except OSError as error:
        report.warnings.append(f"the key to participants' ids could not be written: {error}")
    return report


def _enable_new_measures(study: Study, stored_study: Study) -> Study:
    """Add only the measures that this import makes applicable, so that the user's edits persist."""
    old_measures = _list_applicable_measures(stored_study)
    new_measures = [measure for measure in _list_applicable_measures(study) if measure not in old_measures]
    measures = list(dict.fromkeys([*stored_study.settings.measures, *new_measures]))
    return replace(study, settings=study.settings.model_copy(update={"measures": measures}))


def _list_applicable_measures(study: Study) -> list[str]:
    items = study.tables["sentences"].filter(EXPERIMENTAL, HAS_TEXT)
    questions = study.tables["questions"].filter(pl.col("question") != NOT_RECORDED)
    questions = questions.join(items.select("item", "condition", "sentence"), on=["item", "condition"])
    # An extractive model can't return a key such as F, or an option that is not in the sentence.
    is_extractable = [
        any(
            len(answer) > 1 and normalize_name(answer) in normalize_name(text)
            for answer in answers.split("|")
        )
        for answers, text in questions.filter(kind="span").select("answers", "sentence").rows()
    ]
    has_marks = items.select(HAS_CRITICAL_MARK.any()).item()
    # The default parsers support only English.
    is_parsable = has_marks and study.settings.language == "en" and study.tables["predictions"].is_empty()
    applicability = {
        "signalling_fraction": is_parsable,
        "commitment": is_parsable and study.settings.contrast is not None,
        "reanalysis": is_parsable,
        "qa": 2 * sum(is_extractable) > len(is_extractable),
        "yes_no": "yes_no" in questions["kind"],
    }
    return [measure for measure, is_applicable in applicability.items() if is_applicable]
