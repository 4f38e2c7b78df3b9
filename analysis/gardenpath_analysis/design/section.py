"""Assembles the report's section on each of the user's studies."""

from gardenpath_analysis.database import AnalysisParams, Database, run_query
from gardenpath_analysis.design.prediction_blocks import build_item_norm_blocks, build_prediction_blocks
from gardenpath_analysis.design.response_blocks import (
    build_descriptive_blocks,
    build_model_blocks,
    build_profile_blocks,
    build_write_up_blocks,
)
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.report.blocks import Section
from gardenpath_analysis.report.studies import list_user_studies


def build_sections(db: Database, params: AnalysisParams) -> list[Section]:
    return [build_study_section(db, study) for study in list_user_studies(db)]


def build_study_section(db: Database, study: str) -> Section:
    summary = run_query(db, load_query("design/study_summary", study=study)).row(0, named=True)
    counts = run_query(db, load_query("design/material_counts", study=study)).row(0, named=True)
    size_text = "Items: {item_count}. Conditions: {condition_count}. Fillers: {filler_count}.".format_map(
        counts
    )
    if summary["participant_count"]:
        size_text += f" Readers before exclusions: {summary['participant_count']}."
    paragraphs = [text for text in (summary["note"], size_text) if text]

    gaps = []
    if not summary["has_critical_word"]:
        gaps.append(
            f"No critical word or region is marked, so there are no effects. Give data/{study}/sentences.csv "
            "a critical_word or a critical_region column."
        )
    if not summary["has_responses"]:
        gaps.append(f"There are no reading times yet. To add them: gardenpath add FILE --study {study}")

    blocks = [
        *build_profile_blocks(db, study),
        *build_descriptive_blocks(study),
        *build_model_blocks(study),
        *build_write_up_blocks(study),
        *build_prediction_blocks(study),
        *build_item_norm_blocks(study),
    ]
    return Section(f"study-{study}", f"Your study: {summary['title']}", paragraphs, blocks, gaps)
