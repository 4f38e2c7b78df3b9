"""The findings and the report section of "BERT Shows Garden Path Effects"."""

from gardenpath_analysis.analysis import Analysis, ReportPart
from gardenpath_analysis.comprehension.findings import SPAN_ACCURACY
from gardenpath_analysis.database import AnalysisParams, Database, run_query
from gardenpath_analysis.internals.findings import PROBES
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.report import charts
from gardenpath_analysis.report.blocks import Block, Section
from gardenpath_analysis.report.findings import Finding

INTRODUCTION = (
    "Irwin, Wilson and Marantz asked people and four models the same questions about garden paths, and "
    "probed the models for semantic roles. These are their own analyses, repeated."
)


def create_findings(db: Database) -> list[Finding]:
    return [*SPAN_ACCURACY.create_findings(db, "irwin2023"), *PROBES.create_findings(db, "ewt_propbank")]


def build_section(db: Database, params: AnalysisParams) -> Section | None:
    if run_query(db, "FROM studies WHERE study IN ('irwin2023', 'ewt_propbank')").is_empty():
        return None
    blocks = [
        Block(
            "irwin_table1",
            "Table 1 of Irwin et al., recomputed",
            "As in the paper, models are scored strictly and people leniently. Two miscoded questions are "
            "corrected. GP is garden path, LC local coherence, A ambiguous and U unambiguous.",
            load_query("papers/irwin2023/table1"),
            folded=True,
        ),
        Block(
            "model_gains",
            "Gains from size, and from RoBERTa over BERT",
            "In strict accuracy, beside the published gain on SQuAD 2.0.",
            load_query("papers/irwin2023/model_gains"),
            folded=True,
        ),
        Block(
            "probe_faults",
            "What two faults in the released code do to selectivity",
            "The released code scores the role probe on random labels instead of training a control, and it "
            "reads RoBERTa's checkpoint with BERT's tokenizer and model class. The second fault is drawn "
            "only for an entry with loading: as_released.",
            load_query("papers/irwin2023/probe_faults"),
            lambda rows: charts.plot_intervals(
                rows, "selectivity", "model", "Selectivity", series="code", panel="role"
            ),
        ),
    ]
    return Section("irwin2023", "BERT Shows Garden Path Effects", [INTRODUCTION], blocks)


ANALYSIS = Analysis(name="irwin2023", findings=create_findings, section=build_section, part=ReportPart.PAPERS)
