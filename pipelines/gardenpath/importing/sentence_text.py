"""Comparison of sentences, and their assembly from the words or regions that were displayed."""

import html
import itertools
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from gardenpath.text import REGION_MARK, remove_region_marks

UNKNOWN_WORD = "_"
NUMBERED_LABEL = r"^(?:[^\W\d]+[ _]?)?([0-9]{1,5})(?:[.,]0+)?$"
# Experiment scripts and spreadsheets differ in quotation marks, and scripts join a region's words with _.
EQUIVALENT_CHARACTERS = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "_": " ", "*": None, "\\": None}
)
# An HTML tag, or a tag on a word, as in slipped@verb.
TAG = re.compile(r"</?[a-z][^<>]*>|(?<=\S)@\w+(?=\s|$)")


class Segment(NamedTuple):
    """A word, or a region that was displayed as a unit."""

    position: int
    text: str
    region_name: str  # empty if it has none


def normalize_text(text: str) -> str:
    """Remove the markup, escapes and typography in which two copies of one text may differ."""
    text = html.unescape(TAG.sub("", unicodedata.normalize("NFC", text)))
    return remove_region_marks(re.sub("%2[Cc]", ",", text).translate(EQUIVALENT_CHARACTERS))


def is_variant(first: str, second: str) -> bool:
    """Return whether two sentences have the same word count, and differ in at most two words."""
    words = remove_region_marks(first).split(), remove_region_marks(second).split()
    return len(words[0]) == len(words[1]) and sum(a != b for a, b in zip(*words, strict=True)) <= 2


def join_segments(segments: Sequence[Segment], is_by_region: bool) -> tuple[str, str]:
    """Return the sentence and its region names, both separated by region marks.

    If `is_by_region`, each segment is a region. Otherwise a run of segments with one region name is.
    """
    by_position = {segment.position: (segment.region_name, segment.text) for segment in segments}
    regions = [by_position.get(position, ("", "")) for position in range(1, max(by_position, default=1) + 1)]
    regions = [(name, text or UNKNOWN_WORD) for name, text in regions]
    if not is_by_region:
        runs = itertools.groupby(regions, key=lambda region: region[0])
        regions = _pad_numbered_regions([(name, " ".join(text for _, text in run)) for name, run in runs])
    names, texts = zip(*regions, strict=True)
    return REGION_MARK.join(texts), REGION_MARK.join(names)


def _pad_numbered_regions(regions: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Insert an empty third region in R1, R2, R4, so that a number means the same in every sentence."""
    numbers = [int(match[1]) for name, _ in regions if (match := re.match(NUMBERED_LABEL, name))]
    is_increasing = len(numbers) == len(regions) and numbers == sorted(set(numbers))
    if not is_increasing or not 1 <= numbers[0] <= numbers[-1] < 100:
        return regions
    by_number = dict(zip(numbers, regions, strict=True))
    return [by_number.get(number, ("", "")) for number in range(1, numbers[-1] + 1)]
