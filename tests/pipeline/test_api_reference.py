"""The public API is documented, and is all that the manual imports."""

import re
from pathlib import Path

import pytest

import gardenpath
from docs.generate_api_reference import (
    get_descriptions,
    get_parameters,
    list_public_objects,
    render_reference,
)

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    ("name", "target"), list(list_public_objects()), ids=lambda value: value if isinstance(value, str) else ""
)
def test_every_parameter_has_a_type_and_a_description(name, target):
    assert target.__doc__
    descriptions = get_descriptions(target)
    for parameter in get_parameters(target):
        assert parameter.annotation is not parameter.empty and descriptions.get(parameter.name), parameter


def test_api_reference_is_current():
    assert (DOCS / "api.md").read_text(encoding="utf-8") == render_reference(), "run `make docs`"


def test_manual_imports_only_public_names():
    manual = "".join(path.read_text(encoding="utf-8") for path in DOCS.glob("*.md"))
    imports = re.findall(r"^from ((?:gardenpath|analysis)\S*) import (.+)$", manual, re.MULTILINE)
    assert {module for module, _ in imports} == {"gardenpath"}
    names = {name for _, names in imports for name in names.split(", ")}
    assert names | set(re.findall(r"\bgardenpath\.(\w+)\(", manual)) <= set(gardenpath.__all__)
