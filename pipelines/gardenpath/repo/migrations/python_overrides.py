"""Detects Python files with which a repo overrode built-in modules in earlier releases."""

from pathlib import Path

from gardenpath import layout
from gardenpath.errors import GardenpathError
from gardenpath.measures import MEASURE_NAMES

# The path of each built-in analysis module that a repo could override.
RELEASED_MODULES = Path(__file__).with_name("released_modules.txt")


def validate_no_python_overrides(repo: Path) -> None:
    """Raise an error that lists such files, since ignoring them would silently change the repo's results."""
    names = RELEASED_MODULES.read_text(encoding="utf-8").split()
    names += [f"{layout.USER_MEASURES}/{measure}.py" for measure in MEASURE_NAMES]
    if overrides := [name for name in names if (repo / name).is_file()]:
        raise GardenpathError(
            f"{', '.join(overrides)}: a repo can no longer replace a built-in Python file, and nothing was "
            "changed. Move the file out of the repo to use the built-in code, or rewrite it as a plugin "
            "under another name, as docs/extending.md describes"
        )
