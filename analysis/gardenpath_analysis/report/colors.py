"""Assigns each level one color and one shape across all charts of the report."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any

# The first six are Okabe and Ito's, which color-blind readers can distinguish. Shapes repeat the distinction.
COLORS = [
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"),
    *("#8C6D31", "#777777", "#332288", "#882255", "#999933"),
]
SHAPES = ["circle", "square", "triangle-up", "diamond", "triangle-down", "triangle-right", "triangle-left"]
TEXT_COLOR = "#1c2128"
MUTED_COLOR = "#57606a"
# The level of the participants' data, whose color and shape are fixed.
HUMAN_LEVEL = "people"
# These levels get the first colors, so that they match between the explorer and the charts.
RESERVED_LEVELS = ("surprisal", "signalling fraction", "commitment")


class Palette:
    """A greedy graph coloring: levels in one legend differ in color. Others may not, since colors are few."""

    def __init__(self, legends: Iterable[Sequence[object]]) -> None:
        neighbors_by_level: dict[object, set[object]] = defaultdict(set)
        for levels in (RESERVED_LEVELS, *legends):
            for level in levels:
                neighbors_by_level[_normalize_level(level)].update(map(_normalize_level, levels))
        self._indices: dict[object, int] = {}
        for level, neighbors in neighbors_by_level.items():
            if level != HUMAN_LEVEL:
                used_indices = {self._indices.get(neighbor) for neighbor in neighbors}
                self._indices[level] = next(index for index in count() if index not in used_indices)

    def get_color(self, level: object) -> str:
        return TEXT_COLOR if level == HUMAN_LEVEL else COLORS[self._get_index(level) % len(COLORS)]

    def get_shape(self, level: object) -> str:
        return "cross" if level == HUMAN_LEVEL else SHAPES[self._get_index(level) % len(SHAPES)]

    def _get_index(self, level: object) -> int:
        return self._indices[_normalize_level(level)]


def assign_scale_ranges(charts: Iterable[dict[str, Any]]) -> None:
    """Set the `range` of each Vega-Lite color or shape scale in `charts` that has only a `domain`."""
    scales = [(channel, scale) for chart in charts for channel, scale in _find_domain_only_scales(chart)]
    palette = Palette(scale["domain"] for _, scale in scales)
    for channel, scale in scales:
        get_range_value = palette.get_color if channel == "color" else palette.get_shape
        scale["range"] = [get_range_value(level) for level in scale["domain"]]


def _find_domain_only_scales(chart: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    for channel in ("color", "shape"):
        encoding = chart.get("encoding", {}).get(channel, {})
        scale = encoding.get("scale") or {}
        is_domain_only = list(scale) == ["domain"] and isinstance(scale["domain"], list)
        if encoding.get("type") == "nominal" and is_domain_only:
            yield channel, scale
    subcharts = [child for key in ("layer", "concat", "hconcat", "vconcat") for child in chart.get(key, [])]
    if "spec" in chart:
        subcharts.append(chart["spec"])
    for subchart in subcharts:
        yield from _find_domain_only_scales(subchart)


def _normalize_level(level: object) -> object:
    """Replace underscores with spaces, as the page does when it displays `level`."""
    return level.replace("_", " ") if isinstance(level, str) else level
