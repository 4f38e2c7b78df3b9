"""Builds the report's section on the reliability of the measures."""

from gardenpath_analysis.analysis import Analysis, ReportPart
from gardenpath_analysis.database import AnalysisParams, Database
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.report import charts
from gardenpath_analysis.report.blocks import Block, Section
from gardenpath_analysis.report.studies import describe_missing_studies, list_studies_in

INTRODUCTION = (
    "The signalling fraction is a distance between two samples, so it is above zero even when nothing "
    "changes, and it inherits its parser's mistakes. These checks show how large such problems are, and "
    "whether our model outputs agree with those that others have published."
)


def build_section(db: Database, params: AnalysisParams) -> Section:
    blocks = [
        _build_noise_floor_block(),
        *map(_build_checkpoint_block, list_studies_in(db, "effects_by_revision")),
        *_build_table_blocks(),
    ]
    missing_study_notes = describe_missing_studies(
        db, syntaxgym="test suites with published results for GPT-2"
    )
    return Section("checks", "Checks of the measures", [INTRODUCTION], blocks, missing_study_notes)


def _build_noise_floor_block() -> Block:
    return Block(
        "noise_floor",
        "The signalling fraction beside its noise floor",
        "The mean over words, by the number of completions. The noise floor is the distance between two "
        "independent samples of one prefix: what a word that changed nothing would score.",
        load_query("methods/noise_floor"),
        lambda rows: charts.plot_lines(
            rows,
            "completions",
            "mean",
            "Completions",
            "Mean fraction",
            series="measure",
            panel="study",
            from_zero=True,
        ),
    )


def _build_checkpoint_block(study: str) -> Block:
    return Block(
        f"checkpoints-{study}",
        "Effects over a model's checkpoints",
        "Checkpoints are in the order of params.yaml. Bars are one standard error over items.",
        load_query("methods/effects_by_checkpoint", study=study),
        lambda rows: charts.plot_lines(
            rows, "checkpoint", "effect", "Checkpoint", "Mean effect", series="cell", panel="run", free=True
        ),
        study=study,
    )


def _build_table_blocks() -> list[Block]:
    return [
        Block(
            "parser_accuracy",
            "How often each parser gets the finished sentence right",
            "Only the arcs that decide the ambiguity are checked, so this is an upper bound.",
            load_query("methods/parser_accuracy"),
            folded=True,
        ),
        Block(
            "syntaxgym",
            "SyntaxGym suites",
            "The items that meet all of a suite's predictions, beside the published number for that model.",
            load_query("methods/syntaxgym_scores"),
            folded=True,
        ),
        Block(
            "surprisal_agreement",
            "Our GPT-2 surprisal against the published values",
            "Absolute differences in uncorrected surprisal, in thousandths of a bit. The published values "
            "put a space before the first word, so only a run that does so can match them.",
            load_query("methods/surprisal_agreement"),
            folded=True,
        ),
        Block(
            "answer_agreement",
            "Our models' answers against those that the authors released",
            "",
            load_query("methods/answer_agreement"),
            folded=True,
        ),
    ]


ANALYSIS = Analysis(name="checks", section=build_section, part=ReportPart.APPENDIX)
