"""Loads the analyses in a repo's analysis/ directory. docs/extending.md describes those files."""

import ast
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from gardenpath import layout
from gardenpath.errors import GardenpathError
from gardenpath.user_files import list_user_files
from gardenpath_analysis.analysis import Analysis, ReportPart

# The plugins form a package of this name, so they can import one another with `from . import name`.
PACKAGE_NAME = "gardenpath_plugins"
PLUGIN_FUNCTIONS = ("run", "section", "findings")


def load_plugins() -> list[Analysis]:
    """Return an analysis for each file that defines one of PLUGIN_FUNCTIONS, in alphabetical order."""
    paths = [
        file.name
        for file in list_user_files()
        if file.name.is_relative_to(layout.ANALYSIS) and file.name.suffix == ".py" and _is_plugin(file.path)
    ]
    if paths and PACKAGE_NAME not in sys.modules:
        specification = ModuleSpec(PACKAGE_NAME, loader=None, is_package=True)
        specification.submodule_search_locations = [str(layout.ANALYSIS.absolute())]
        sys.modules[PACKAGE_NAME] = module_from_spec(specification)
    return [_create_analysis(path, _import_plugin(path)) for path in paths]


def _is_plugin(path: Path) -> bool:
    """Decide without importing the file, so that an unrelated script in the directory is never run."""
    statements = ast.parse(path.read_bytes(), str(path)).body
    return any(isinstance(node, ast.FunctionDef) and node.name in PLUGIN_FUNCTIONS for node in statements)


def _import_plugin(path: Path) -> ModuleType:
    try:
        return import_module(
            ".".join([PACKAGE_NAME, *path.relative_to(layout.ANALYSIS).with_suffix("").parts])
        )
    except ModuleNotFoundError as error:
        if error.name != str(layout.ANALYSIS):
            raise
        raise GardenpathError(
            f"{path}: there is no package `analysis`. Import the extension API from `gardenpath`, and your "
            "other modules with `from . import NAME`. The changelog lists the names"
        ) from error


def _create_analysis(path: Path, module: ModuleType) -> Analysis:
    create_section = getattr(module, "section", None)
    return Analysis(
        name=path.as_posix(),
        reads=getattr(module, "READS", None),
        writes=getattr(module, "WRITES", ()),
        run=getattr(module, "run", None),
        findings=getattr(module, "findings", None),
        section=(lambda db, params: create_section(db)) if create_section else None,
        part=ReportPart.PLUGINS,
    )
