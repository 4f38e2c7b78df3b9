"""Builds the report's section on probes for semantic roles, and on how garden paths change their output."""

from gardenpath_analysis.database import AnalysisParams, Database, run_query
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.report import charts
from gardenpath_analysis.report.blocks import Block, Section
from gardenpath_analysis.report.shared_blocks import build_mixed_model_blocks
from gardenpath_analysis.report.studies import (
    STARTER_STUDY,
    describe_missing_studies,
    list_studies_in,
    list_user_studies,
)

INTRODUCTION = (
    "A linear probe reads from one layer whether a word is an Agent or a Goal. A control probe learns a "
    "random label for each word type instead. Selectivity is the first accuracy minus the second: it is "
    "low if the probe only memorises words."
)
STARTER_NOTE = (
    "These probes are a demonstration. They were trained on the starter's small, model-labelled role "
    "corpus, and support no claim about the models."
)


def build_section(db: Database, params: AnalysisParams) -> Section | None:
    """Return the section, or None if the repo has a user's study and probe results for the starter only."""
    entity_studies = list_studies_in(db, "entity_role_means")
    if list_user_studies(db) and not entity_studies and not list_studies_in(db, "probe_selectivity"):
        return None
    paragraphs = [INTRODUCTION]
    if not run_query(db, "FROM probe_selectivity WHERE study = ?", STARTER_STUDY).is_empty():
        paragraphs.append(STARTER_NOTE)
    blocks = [
        _build_layer_block(),
        _build_selectivity_block(),
        *map(_build_entity_role_block, entity_studies),
        *build_mixed_model_blocks(
            "probe_model",
            "Mixed models of selectivity and of the entities' roles",
            "A factor's estimate is its first level minus its second.",
            "analysis IN ('probe_selectivity', 'entity_roles')",
        ),
    ]
    missing_study_notes = describe_missing_studies(db, ewt_propbank="a real corpus to train the probes on")
    return Section("probes", "Probes for semantic roles", paragraphs, blocks, missing_study_notes)


def _build_layer_block() -> Block:
    return Block(
        "probe_layers",
        "Probe accuracy by layer",
        "As Figures 5 and 6 of Irwin et al., with the control added. A solid line minus its dashed one "
        "is selectivity. Bars are one standard deviation over splits, and chance is 50%.",
        load_query("internals/accuracy_by_layer"),
        lambda rows: charts.plot_lines(
            rows,
            "layer",
            "accuracy",
            "Layer",
            "Test accuracy",
            series="role",
            panel="model",
            dash="probe",
            format=".0%",
        ),
    )


def _build_selectivity_block() -> Block:
    return Block(
        "probe_selectivity",
        "The probes at the chosen layer, beside their baselines",
        "The layer was chosen on validation data. The baselines guess from the word type alone, or from "
        "its position alone. Without prepositions, Goal has no shortcut.",
        load_query("internals/selected_layer_probes"),
    )


def _build_entity_role_block(study: str) -> Block:
    return Block(
        f"entity_roles-{study}",
        "The roles that the probes give each entity",
        "As Figure 7 of Irwin et al. If a garden path lingers, a role's probability differs between the "
        "ambiguous sentence and its control. Bars are one standard error over items.",
        load_query("internals/entity_role_means", study=study),
        lambda rows: charts.plot_intervals(
            rows, "probability", "condition", "Probability", series="model", panel="panel", reference=0.5
        ),
        study=study,
    )
