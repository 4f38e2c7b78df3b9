"""Builds the report's section on the comprehension accuracy of participants and models."""

from gardenpath_analysis.comprehension.findings import QUESTION_KIND_LABELS, describe_excluded_models
from gardenpath_analysis.database import AnalysisParams, Database
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.report import charts
from gardenpath_analysis.report.blocks import Block, Section
from gardenpath_analysis.report.shared_blocks import build_mixed_model_blocks
from gardenpath_analysis.report.studies import describe_missing_studies, list_studies_in

INTRODUCTION = (
    "Models and people answer the same questions about each sentence. Both are scored by one lenient "
    "rule, which forgives case, articles and misspellings. A model marked (authors) was not run here: "
    "its answers were released with the study."
)


def build_section(db: Database, params: AnalysisParams) -> Section:
    blocks = []
    for question_kind in QUESTION_KIND_LABELS:
        for study in list_studies_in(db, f"qa_accuracy WHERE question_kind = '{question_kind}'"):
            blocks += [_build_delta_block(study, question_kind), _build_accuracy_block(study, question_kind)]
    blocks += [_build_item_agreement_block(), *_build_table_blocks()]
    blocks += build_mixed_model_blocks(
        "answer_model",
        "Logistic mixed models of the answers",
        "Estimates are in log odds, first level minus second. An is_model term is a model's difference from "
        "people.",
        "analysis IN ('answers', 'model_against_people')",
    )
    paragraphs = [INTRODUCTION, *describe_excluded_models(db)]
    missing_study_notes = describe_missing_studies(
        db, irwin2023="people's typed answers to compare with", amouyal2025="people's yes/no answers"
    )
    return Section("comprehension", "Comprehension", paragraphs, blocks, missing_study_notes)


def _build_delta_block(study: str, question_kind: str) -> Block:
    return Block(
        f"accuracy_deltas_{question_kind}-{study}",
        f"Differences in accuracy on {QUESTION_KIND_LABELS[question_kind]}",
        "With 95% intervals over items, and over participants for people. A garden-path cost lies to the "
        "left of zero.",
        load_query("comprehension/accuracy_deltas", study=study, question_kind=question_kind),
        lambda rows: charts.plot_intervals(
            rows,
            "points",
            "responder",
            "Difference (percentage points)",
            series="answers",
            panel="difference",
        ),
        study=study,
    )


def _build_accuracy_block(study: str, question_kind: str) -> Block:
    chance_accuracy = 0.5 if question_kind == "yes_no" else None
    return Block(
        f"accuracy_{question_kind}-{study}",
        f"Accuracy by condition on {QUESTION_KIND_LABELS[question_kind]}",
        "A panel is a type of question. The 95% intervals treat answers as independent.",
        load_query("comprehension/accuracy_by_condition", study=study, question_kind=question_kind),
        lambda rows: charts.plot_intervals(
            rows,
            "accuracy",
            "condition",
            "Accuracy",
            series="responder",
            panel="question_type",
            reference=chance_accuracy,
            format=".0%",
        ),
        study=study,
    )


def _build_item_agreement_block() -> Block:
    return Block(
        "item_agreement",
        "Do models find the same questions hard as people?",
        "The correlation over questions, with a 95% interval. Within cells, the means of each condition "
        "and type of question are taken away first, so that only differences between items are left.",
        load_query("comprehension/item_agreement"),
        lambda rows: charts.plot_intervals(
            rows, "pearson_r", "responder", "Correlation with people", series="comparison", panel="study"
        ),
    )


def _build_table_blocks() -> list[Block]:
    return [
        Block(
            "error_types",
            "What the wrong answers are",
            "The percentage of each responder's errors. An echo repeats the whole sentence.",
            load_query("comprehension/error_types"),
            folded=True,
        ),
        Block(
            "yes_no_competence",
            "Can each model answer yes/no questions?",
            "Discrimination is how much more often a model says yes when that is right than when not. "
            "A model can answer if that is at least 0.1, and it gets 0.8 of the simple questions right.",
            load_query("comprehension/yes_no_competence"),
            folded=True,
        ),
        Block(
            "yes_no_accuracy",
            "Models' yes/no answers by condition",
            "Raw accuracy keeps a model's leaning to yes or no, where that is otherwise removed.",
            load_query("comprehension/yes_no_accuracy"),
            folded=True,
        ),
    ]
