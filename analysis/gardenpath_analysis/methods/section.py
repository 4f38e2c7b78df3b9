"""Builds a methods section to adapt for a paper, from the `provenance` of each model run."""

import json
from collections.abc import Iterable, Iterator

import polars as pl

from gardenpath import layout
from gardenpath_analysis.analysis import Analysis, ReportPart
from gardenpath_analysis.database import AnalysisParams, Database, iterate_groups, run_query
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.report.blocks import Block, Section
from gardenpath_analysis.report.tables import join_words

# The paragraph of each built-in stage. The placeholders are {models}, {stage} and the stage's settings.
STAGE_TEMPLATES = {
    "qa": "Question answering. {models} chose the likeliest span of the sentence, of at most "
    "{max_answer_tokens} tokens, which was widened to whole words.",
    "yes_no": "Yes/no questions. We took the log odds that {models} gave yes against no, averaged over the "
    "prompts. Unless the table of runs says otherwise, an encoder-decoder model read three prompts, and a "
    "causal one read one, and had its log odds with the sentence withheld subtracted.",
    "roles": "Probes. A word's vector was the mean of its pieces' hidden states in {models}. At each layer "
    "we trained logistic probes for Agent and Goal (ridge penalty {penalty}) on balanced sets of up to "
    "{words_per_role} words, over {splits} splits with no document on both sides. The layer was chosen on "
    "validation documents. A control probe was trained on a random label for each word type.",
    "surprisal": "Surprisal. A word's surprisal in bits under {models} was the sum over its pieces, with "
    "the leading-space correction for a causal model, and with later pieces masked for a masked one.",
    "signalling_fraction": "Signalling fraction. {models} completed each prefix to the sentence's length "
    "{completions} times, {fill}, {full_stop} a final full stop. Each completion was parsed "
    "with {parsers}, and the heads of the prefix's words formed a partial parse. A word's signalling "
    "fraction is the share of the distribution over partial parses that reading it overturns.",
    "reanalysis": "Reanalysis. {models} continued each prefix {completions} times by {continuation_tokens} "
    "tokens, and {parsers} parsed each continuation. A word's cost is the expected number of "
    "labelled arcs between earlier words that reading it undoes.",
    "commitment": "Commitment. {models} completed the words before the critical one {completions} times "
    "({control_completions} in a control) by {continuation_tokens} tokens, and {parsers} parsed each "
    "completion. Half began with a word that the control leads to, and importance weights corrected for "
    "that. A completion was right if the prefix's words had the heads that they have in the control's parse, "
    "and wrong if it joined two of them otherwise. Commitment is minus the binary logarithm of the share of "
    "right ones among these, with half a right one added. The misled share is the share of wrong ones.",
}
# The phrase for each value of a setting, keyed by `str(value)`. Other values appear verbatim.
SETTING_PHRASES = {
    "fill": {
        "independent": "sampling each missing word independently",
        "zipped": "taking each missing word's candidates in order of likelihood",
        "left_to_right": "sampling the missing words from left to right",
    },
    "full_stop": {"True": "with", "False": "without"},
    "parsers": {
        f"en_core_web_{suffix}": f"spaCy's {size} English parser (en_core_web_{suffix})"
        for suffix, size in {"sm": "small", "md": "medium", "lg": "large", "trf": "transformer"}.items()
    },
}
USER_MEASURE_TEMPLATE = (
    "The measure {stage} is this repo's own. It was computed under {models} by measures/{stage}.py."
)
# The placeholders are fields of `AnalysisParams`.
STATISTICS_TEMPLATE = (
    "Statistics. An effect is the first level of a study's contrast minus the second, over the critical "
    "region ({region_aggregate} of its words) or summed over the critical word and the next two. Bootstrap "
    "intervals come from {bootstrap_samples} resamples of whole items (seed {seed}). Linear mixed models "
    "were fitted by REML and tested with Satterthwaite's degrees of freedom; logistic ones by Laplace's "
    "approximation, with likelihood-ratio tests. Each section lists the formulas as fitted."
)


def build_section(db: Database, params: AnalysisParams) -> Section:
    runs = run_query(db, "FROM provenance ORDER BY ALL")
    user_files = run_query(db, "FROM own_files")["file"].to_list()
    paragraphs = [
        *_describe_stages(runs, user_files),
        STATISTICS_TEMPLATE.format_map(params),
        *_describe_software(runs),
    ]
    blocks = [
        Block(
            "data_credits",
            "Data and licences",
            "Cite these sources, and keep to their licences: the explorer quotes their stimuli.",
            load_query("methods/data_credits"),
        ),
        Block(
            "model_runs",
            "Every model run and its settings",
            "",
            load_query("methods/model_runs"),
            folded=True,
        ),
        Block(
            "own_files", "This repo's own views, analyses and measures", "", "FROM own_files ORDER BY file"
        ),
    ]
    return Section("methods", "Methods", paragraphs, blocks)


def _describe_stages(runs: pl.DataFrame, user_files: list[str]) -> Iterator[str]:
    """Yield a paragraph for each stage in `runs` that is built in, or is a measure among `user_files`."""
    templates = STAGE_TEMPLATES | {
        stage: USER_MEASURE_TEMPLATE
        for stage in runs["stage"]
        if f"{layout.USER_MEASURES}/{stage}.py" in user_files
    }
    for stage, template in templates.items():
        stage_runs = runs.filter(stage=stage)
        if stage_runs.is_empty():
            continue
        run_settings = [json.loads(text) for text in stage_runs["settings"]]
        phrases = {
            name: _describe_setting(name, [settings.get(name) for settings in run_settings])
            for name in run_settings[0]
        }
        models = _join_distinct_phrases(stage_runs["model"], "and")
        yield template.format_map(phrases | {"models": models, "stage": stage})


def _describe_setting(name: str, run_values: list[object]) -> str:
    """Return the values that the setting `name` has across runs, as alternatives. Lists are flattened."""
    values: list[object] = []
    for value in run_values:
        values += value if isinstance(value, list) else [value]
    phrases = SETTING_PHRASES.get(name, {})
    return _join_distinct_phrases((phrases.get(text, text) for text in map(str, values)), "or")


def _describe_software(runs: pl.DataFrame) -> Iterator[str]:
    """Yield a paragraph for each combination of library versions, device and precision in `runs`."""
    for environment, _ in iterate_groups(runs, "library_versions", "device", "precision"):
        versions = json.loads(environment["library_versions"])
        libraries = join_words([f"{library} {version}" for library, version in versions.items()], "and")
        device, precision = environment["device"], environment["precision"]
        yield f"Software. Models ran on {device} in {precision}, with {libraries}."


def _join_distinct_phrases(phrases: Iterable[str], conjunction: str) -> str:
    return join_words(list(dict.fromkeys(phrases)), conjunction)


ANALYSIS = Analysis(name="methods", section=build_section, part=ReportPart.APPENDIX)
