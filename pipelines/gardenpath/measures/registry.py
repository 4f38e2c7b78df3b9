"""Loads a measure by name: a built-in one, or a user-defined one from the repo's measures/ directory."""

from importlib import import_module
from pathlib import Path

from gardenpath import layout
from gardenpath.measures import MEASURE_NAMES
from gardenpath.measures.base import Measure
from gardenpath.measures.plugins import load_measure_plugin


def list_user_measures(repo: Path) -> list[str]:
    names = (path.stem for path in sorted((repo / layout.USER_MEASURES).glob("*.py")))
    return [name for name in names if name not in MEASURE_NAMES and not name.startswith((".", "_"))]


def load_measure(name: str, repo: Path | None = None) -> Measure:
    """Load the measure `name`. A file in `repo` cannot replace a built-in measure."""
    if repo is None or name in MEASURE_NAMES:
        return import_module(f"gardenpath.measures.{name}").MEASURE
    return load_measure_plugin(repo / layout.USER_MEASURES / f"{name}.py")
