"""Formats numbers and tables as text, for the findings, the page and LaTeX."""

import math
import re
from dataclasses import dataclass

import polars as pl

LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    # After a row's \\, LaTeX would parse a bracket or an asterisk as its argument.
    | {character: "{" + character + "}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "−": "$-$",
        "\n": " ",
        "\r": " ",
    }
)
# In characters. Longer words in a text column may be broken in print.
MAX_UNBROKEN_LENGTH = 22
HEADERS_BY_COLUMN = {"roi": "position", "rt_ms": "reading time (ms)"}


@dataclass
class Column:
    """A formatted column. Templates, which a repo can override, read its attributes."""

    name: str
    header: str
    cells: list[str]
    is_numeric: bool

    @property
    def least_characters(self) -> int:
        """The minimum printed width in characters. Only words over `MAX_UNBROKEN_LENGTH` are broken."""
        header_width, cell_width = _measure_longest_word([self.header]), _measure_longest_word(self.cells)
        if not self.is_numeric:
            # Long texts get several words per line, since their rows would otherwise fill a page.
            max_cell_length = max(map(len, self.cells))
            cell_width = min(max(cell_width, max_cell_length // 3), MAX_UNBROKEN_LENGTH)
        return max(header_width, cell_width)


def format_number(value: float, decimals: int | None = None) -> str:
    """Format `value` without an exponent. By default it has three significant digits, up to 3 decimals."""
    if decimals is None:
        decimals = next((count for count, minimum in enumerate((100, 10, 1)) if abs(value) >= minimum), 3)
    return f"{value:z,.{decimals}f}".replace("-", "−")


def format_p_value(value: float) -> str:
    return "< .001" if value < 0.001 else f"{value:.3f}".removeprefix("0")


def join_words(words: list[str], conjunction: str = "and") -> str:
    """Join `words` as in "a, b and c"."""
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def format_columns(rows: pl.DataFrame) -> list[Column]:
    """Format every cell of `rows`. Each pair of columns `x_low` and `x_high` becomes one interval column."""
    upper_bounds = {
        name: upper_name
        for name in rows.columns
        if name.endswith("_low") and (upper_name := f"{name.removesuffix('_low')}_high") in rows.columns
    }
    columns = []
    for series in rows.drop(upper_bounds.values()):
        if series.name in upper_bounds:
            bounds = zip(series, rows[upper_bounds[series.name]], strict=True)
            cells = [_format_interval(low, high) for low, high in bounds]
            columns.append(Column(series.name, "95% CI", cells, is_numeric=True))
        else:
            cells = [_format_cell(series.name, value) for value in series]
            columns.append(Column(series.name, _format_header(series.name), cells, series.dtype.is_numeric()))
    return columns


def format_columns_by_study(rows: pl.DataFrame) -> tuple[list[Column], dict[int, str]]:
    """Return the formatted columns, and a heading for each row index at which `study` changes.

    The headings replace the column `study`, because a title is too long to repeat in every row.
    """
    if "study" not in rows.columns or rows.width == 1 or rows["study"].has_nulls():
        return format_columns(rows), {}
    titles = rows["study"].to_list()
    headings = {
        index: title for index, title in enumerate(titles) if index == 0 or title != titles[index - 1]
    }
    return format_columns(rows.drop("study")), headings


def render_latex(rows: pl.DataFrame) -> str:
    """Return `rows` as a `tabular` environment, which requires the booktabs package."""
    columns = format_columns(rows)
    header, *body = (
        " & ".join(cell.translate(LATEX_ESCAPES) for cell in row) + r" \\"
        for row in zip(*([column.header, *column.cells] for column in columns), strict=True)
    )
    alignment = "".join("r" if column.is_numeric else "l" for column in columns)
    preamble = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", header, r"\midrule"]
    return "\n".join([*preamble, *body, r"\bottomrule", r"\end{tabular}", ""])


def _measure_longest_word(texts: list[str]) -> int:
    return max(map(len, " ".join(texts).split()), default=1)


def _format_header(column: str) -> str:
    header = HEADERS_BY_COLUMN.get(column) or re.sub("^n_", "number of ", column).replace("p_value", "p")
    return header.replace("_", " ")


def _format_cell(column: str, value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float() if column.endswith("p_value"):
            return format_p_value(value)
        case float():
            return format_number(value, 0) if value.is_integer() else _format_float(value)
        case int():
            return f"{value:,}"
    return str(value)


def _format_interval(low: float | None, high: float | None) -> str:
    return "" if low is None or high is None else f"[{_format_float(low)}, {_format_float(high)}]"


def _format_float(value: float) -> str:
    """Format `value` like `format_number`, but keep three significant digits below 0.001."""
    magnitude = abs(value)
    if 0 < magnitude < 1e-5:
        return f"{value:.2e}".replace("-", "−")
    if 0 < magnitude < 0.001:
        return format_number(value, 2 - math.floor(math.log10(magnitude)))
    return format_number(value)
