"""Where do language models stumble as people do?"""

# Only the standard library is imported here, since `models/` also runs in GPU images with few packages.
import ast
from importlib import import_module
from pathlib import Path

__version__ = "0.2.0"

# __init__.pyi lists the public names. Each is imported on first use, so that the command line starts quickly.
_MODULES_BY_NAME = {
    alias.name: f".{statement.module}"
    for statement in ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body
    if isinstance(statement, ast.ImportFrom)
    for alias in statement.names
}
__all__ = sorted(_MODULES_BY_NAME)


def __getattr__(name: str) -> object:
    if name not in _MODULES_BY_NAME:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES_BY_NAME[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
