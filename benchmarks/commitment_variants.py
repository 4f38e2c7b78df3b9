"""Scores each variant of commitment on SAP: `python -m benchmarks.commitment_variants [SEED]`.

Run it in a repo that has SAP. docs/commitment.md defines the options of a variant.
"""

import math
import sys
from itertools import product
from typing import NamedTuple

import numpy as np

from benchmarks.sap_variants import SapBenchmark
from benchmarks.timing import print_table
from gardenpath.measures import commitment
from gardenpath.measures.parse_samples import Sample
from gardenpath.measures.reading_classification import (
    FUTURE_HEAD,
    Reading,
    classify_reading,
    estimate_correct_proportion,
    project_control_arcs,
)
from gardenpath.models.loading import load_model

MODELS = (
    "openai-community/gpt2",
    "openai-community/gpt2-medium",
    "HuggingFaceTB/SmolLM2-360M",
    "EleutherAI/pythia-410m",
)


class Variant(NamedTuple):
    rule: str
    sampling: str
    control: str
    scale: str


SCALES = ("bits", "share", "bits, low floor")
VARIANTS = [
    Variant(*options)
    for options in product(("heads", "roles"), ("guided", "plain"), ("minus", "none"), SCALES)
]


def compute_commitment(variant: Variant, row: dict, samples: list[Sample], control: Sample) -> float:
    """Return the value of one sentence, from its prefix's completions `samples` and its parsed `control`."""
    if row["contrast_sign"] < 0 and variant.control == "none":
        return 0
    if row["contrast_sign"] > 0 and variant.sampling == "plain":
        # The unguided completions have the even indices.
        samples = [sample._replace(weight=1.0) for sample in samples[::2]]
    weights = [sample.weight for sample in samples]
    proportion = estimate_correct_proportion(_classify_samples(variant.rule, row, samples, control), weights)
    if variant.scale == "bits, low floor":
        correct_weight = max(proportion.estimate * proportion.decided_weight, np.quantile(weights, 0.25) / 2)
        return math.log2(1 + (1 - proportion.estimate) * proportion.decided_weight / correct_weight)
    return (
        proportion.convert_to_bits(proportion.estimate)
        if variant.scale == "bits"
        else 1 - proportion.estimate
    )


def _classify_samples(rule: str, row: dict, samples: list[Sample], control: Sample) -> list[Reading]:
    prefix_length = row["first_word"] - 1
    prefixes = row["sentence"].split()[:prefix_length], row["control"].split()[: row["control_word"] - 1]
    expected_heads = project_control_arcs(*prefixes, control.heads)
    if rule == "heads":
        return [classify_reading(sample.heads, prefix_length, expected_heads) for sample in samples]
    # A word whose head follows the prefix in the control must have such a head here too, with the same label.
    words, control_words = ([word.strip(",") for word in prefix] for prefix in prefixes)
    control_indices = {
        position - 1: control_words.index(words[position - 1])
        for position, head in expected_heads.items()
        if head == FUTURE_HEAD
    }

    def has_control_roles(sample: Sample) -> bool:
        return all(
            sample.heads[index] > prefix_length
            and sample.labels[index].removesuffix("pass")
            == control.labels[control_index].removesuffix("pass")
            for index, control_index in control_indices.items()
        )

    return ["right" if has_control_roles(sample) else "wrong" for sample in samples]


def main(seed: str = "0") -> None:
    benchmark, settings = SapBenchmark(), commitment.Settings.model_validate({"seed": seed})
    score_cells: dict[Variant, list[str]] = {variant: [] for variant in VARIANTS}
    effects = {}
    for model in MODELS:
        rows, parses = benchmark.sample_parses(commitment.MEASURE, model, settings)
        load_model.cache_clear()
        sentences = commitment.read_parsed_completions(
            rows, parses, (settings.completions, settings.control_completions)
        )
        for variant, cells in score_cells.items():
            values = (
                compute_commitment(variant, row, samples, control) for row, samples, control in sentences
            )
            effects[model, variant] = benchmark.compute_effects(rows, values)
            scores = benchmark.target.score_predictor(effects[model, variant], positive_slope=True)
            cells.append(f"{scores['held_out_r']:.2f} ({scores['within_r'] or 0:.2f})")
    header = [*map(str.capitalize, Variant._fields), *(model.partition("/")[2] for model in MODELS)]
    print_table(header, ([*variant, *cells] for variant, cells in score_cells.items()))
    for scales in (SCALES, SCALES[1:], SCALES[:1]):
        print(f"\nScales: {'; '.join(scales)}", end="")
        benchmark.print_selection_score(
            {
                ", ".join([model, *variant]): variant_effects
                for (model, variant), variant_effects in effects.items()
                if variant.scale in scales
            }
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
