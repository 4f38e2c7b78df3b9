"""The boundaries between the importer's stages."""

import re
from dataclasses import fields, is_dataclass
from pathlib import Path

from gardenpath import importing
from gardenpath.importing.options import Options, StageOptions

PACKAGE_DIRECTORY = Path(importing.__file__).parent
STAGES = {field.name for field in fields(StageOptions)} | {"validation"}


def list_option_names(options_class):
    return [
        name
        for field in fields(options_class)
        for name in (list_option_names(field.type) if is_dataclass(field.type) else [field.name])
    ]


def test_stage_options_cover_exactly_the_public_options():
    assert set(list_option_names(StageOptions)) == set(Options.__annotations__)


def test_only_the_pipeline_imports_a_stage_from_outside_it():
    for path in PACKAGE_DIRECTORY.rglob("*.py"):
        owner = path.relative_to(PACKAGE_DIRECTORY).parts[0].removesuffix(".py")
        imported_names = set(
            re.findall(r"gardenpath\.importing(?:\.| import )(\w+)", path.read_text("utf-8"))
        )
        assert owner == "pipeline" or imported_names & STAGES <= {owner}, path


def test_studies_package_does_not_import_the_importer():
    for path in (PACKAGE_DIRECTORY.parent / "studies").rglob("*.py"):
        assert "gardenpath.importing" not in path.read_text("utf-8"), path
