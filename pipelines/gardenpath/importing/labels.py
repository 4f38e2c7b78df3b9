"""The words in a label that identify a filler or a practice sentence."""

import re

PRACTICE = re.compile(r"\b(practi[cs]e\w*|prac|pract|pr item|warm ?up)\b")
# These also name parts of experiments, so they mean practice only in a label of the sentence itself.
POSSIBLE_PRACTICE = re.compile(r"\b(training|examples?|exercises?)\b")
# A filler-gap dependency is a manipulation, and a "distractor match" may be one.
FILLER = re.compile(r"\b(filler(?! ?gap)\w*|fill|attention check|catch trials?)\b")


def infer_kind(label: str) -> str | None:
    words = normalize_label(label)
    if PRACTICE.search(words) or POSSIBLE_PRACTICE.search(words):
        return "practice"
    return "filler" if FILLER.search(words) else None


def normalize_label(label: str) -> str:
    """Convert `label` to lowercase words: GuidedPractice1 becomes "guided practice"."""
    return re.sub("[^a-z]+", " ", re.sub("(?<=[a-z])(?=[A-Z])", " ", label).lower()).strip()
