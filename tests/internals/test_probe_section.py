"""The probes' report figures and finding, on synthetic fits."""

import pytest

from analysis_database import PARAMS
from gardenpath_analysis.internals import section as probes
from gardenpath_analysis.papers.irwin2023 import analysis as irwin2023
from gardenpath_analysis.report.blocks import load_section
from gardenpath_analysis.runner import store_findings
from synthetic_studies import SETTINGS, cross_conditions


def insert_probe(analysis_db, corpus, loading, accuracy):
    """Insert a probe under an entry named `loading`, with an activation for it to classify."""
    run = {"entry": loading, "model": "synthetic/model", "revision": "r", "layer": 0}
    probe_fit = {
        "loading": loading,
        "study": corpus,
        "word_set": "all",
        "role": "goal",
        "seed": 0,
        "accuracy": accuracy,
        "control_accuracy": 0.7,
        "role_probe_on_control_accuracy": 0.5,
        "validation_accuracy": 0.6,
        "word_type_accuracy": 0.6,
        "position_accuracy": 0.6,
        "train_words": 80,
        "test_words": 20,
        "is_chosen_layer": True,
        "weights": [0.0],
        "intercept": 0.0,
    }
    analysis_db.add_rows("probe_fits", run | probe_fit)
    activation = {"study": "irwin2023", "sentence_id": 1, "word_index": 1, "vector": [1.0]}
    analysis_db.add_rows("activations", run | activation)


@pytest.mark.parametrize("corpus", ["starter", "ewt_propbank"])
def test_report_separates_faults_and_labels_only_the_starter_as_a_demonstration(analysis_db, corpus):
    db = analysis_db.db
    analysis_db.load_studies(analysis_db.build_study("irwin2023", SETTINGS, sentences=cross_conditions(1)))
    analysis_db.add_rows("entities", {"sentence_id": 1, "entity": "first", "word_index": 1})
    insert_probe(analysis_db, corpus, "correct", 0.9)
    insert_probe(analysis_db, corpus, "as_released", 0.6)
    probe_section = load_section(probes.build_section(db, PARAMS), db)
    paper_section = load_section(irwin2023.build_section(db, PARAMS), db)
    block_rows = {block.name: block.rows for block in [*probe_section.blocks, *paper_section.blocks]}
    assert block_rows["probe_layers"]["accuracy"].to_list() == [0.9, 0.7]
    assert dict(block_rows["probe_faults"]["code", "selectivity"].rows()) == pytest.approx(
        {"correct": 0.2, "scoring fault": 0.4, "loading fault": -0.1, "both faults": 0.1}
    )
    assert block_rows["entity_roles-irwin2023"]["model", "probability"].rows() == [("correct", 0.5)]

    store_findings(db)
    finding = analysis_db.fetch_value("SELECT finding FROM findings")
    assert "20 points for Goal" in finding
    for text in (finding, " ".join(probe_section.paragraphs)):
        assert ("demonstration" in text) == (corpus == "starter")
