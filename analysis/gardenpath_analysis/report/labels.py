"""Wraps long chart labels. They are never truncated, since two models' names may differ only at the end."""

import re
from collections.abc import Iterable

# In characters. It leaves enough width for the plot on a phone.
MAX_LINE_LENGTH = 27
# In pixels.
LINE_HEIGHT = 12


def build_wrap_expression(max_length: int = MAX_LINE_LENGTH) -> str:
    """Return a Vega expression that splits a label into lines of at most `max_length` characters.

    Underscores become spaces only in the displayed text, so `a_b` and `a b` remain distinct categories.
    """
    label = "replace('' + datum.label, regexp('_', 'g'), ' ')"
    return rf"split(trim(replace({label}, regexp('{_build_line_pattern(max_length)}', 'g'), '$1\n')), '\n')"


def count_max_lines(labels: Iterable[object]) -> int:
    """Return the largest number of lines that any of `labels` has after wrapping."""
    pattern = _build_line_pattern(MAX_LINE_LENGTH)
    return max((len(re.findall(pattern, str(label).replace("_", " "))) for label in labels), default=1)


def _build_line_pattern(max_length: int) -> str:
    """Return a regex for one line. It ends at a space, or else at a slash or hyphen, or else mid-word."""
    return f"(.{{1,{max_length}}}(?= |$)|.{{1,{max_length - 1}}}[/-]|.{{{max_length}}}) *"
