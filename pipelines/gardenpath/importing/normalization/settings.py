"""The study's contrast, title and language."""

import re
from collections.abc import Iterable

from gardenpath.errors import GardenpathError
from gardenpath.importing.normalization.design import (
    derive_factor_name,
    normalize_level,
    select_default_contrast,
)
from gardenpath.importing.options import SettingsOptions
from gardenpath.importing.roles import normalize_name
from gardenpath.importing.schema import HAS_TEXT
from gardenpath.importing.study_builder import StudyBuilder

UNDETERMINED_LANGUAGE = "und"
COMMON_ENGLISH_WORDS = {
    "the",
    "and",
    "that",
    "of",
    "with",
    "while",
    "who",
    "which",
    "were",
    "had",
    "his",
    "she",
}


def update_settings(builder: StudyBuilder, options: SettingsOptions) -> None:
    """Apply `options`. Without them, the contrast changes only if the study's factors do."""
    if options.contrast:
        _set_contrast(builder, options.contrast)
    elif builder.factors.keys() != builder.stored_study.settings.factors.keys():
        builder.settings["contrast"] = select_default_contrast(
            builder.factors, builder.experimental_sentences
        )
    if options.title:
        builder.settings["title"] = options.title
    if options.language:
        builder.settings["language"] = options.language
    is_first_text = builder.stored_study.tables["sentences"].filter(HAS_TEXT).is_empty()
    if (
        "language" not in builder.settings
        and is_first_text
        and not _is_english(builder.sentences["sentence"])
    ):
        builder.settings["language"] = UNDETERMINED_LANGUAGE
        builder.report.warnings.append(
            "the sentences don't look English, so no model will read them until you pass --language CODE"
        )


def _set_contrast(builder: StudyBuilder, contrast: str) -> None:
    name, _, level_order = contrast.partition("=")
    spellings = (normalize_name(name), normalize_name(derive_factor_name(name, [])))
    factor = next((factor for factor in builder.factors if normalize_name(factor) in spellings), None)
    if factor is None:
        raise GardenpathError(
            f"--contrast {contrast}: the factors are {', '.join(builder.factors) or 'none'}"
        )
    levels = {normalize_level(level): level for level in builder.factors[factor]}
    first_keys = [normalize_level(level) for level in level_order.split(",") if level.strip()]
    if not set(first_keys) <= levels.keys():
        raise GardenpathError(f"--contrast {contrast}: the levels are {', '.join(levels.values())}")
    builder.factors[factor] = [levels[key] for key in dict.fromkeys([*first_keys, *levels])]
    builder.settings["contrast"] = factor


def _is_english(sentences: Iterable[str]) -> bool:
    words = [word for text in sentences for word in re.findall(r"[^\W\d_]+", text.casefold())]
    # This decides most items without loading the word list.
    if 10 * sum(word in COMMON_ENGLISH_WORDS for word in words) >= len(words):
        return True
    import wordfreq

    frequencies = wordfreq.get_frequency_dict("en", "small")
    return sum(word in frequencies for word in words) >= 0.6 * len(words)
