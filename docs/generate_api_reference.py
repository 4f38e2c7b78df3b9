"""Prints docs/api.md from the docstrings of the names that `gardenpath` exports. `make docs` runs it."""

import inspect
from annotationlib import Format
from collections.abc import Iterator
from typing import Any

import docstring_parser

import gardenpath

INTRODUCTION = """\
# Python API

Every name here is imported from `gardenpath`. The package's other modules are internal.
[Commands and Python](interface.md) pairs the functions with their commands, and
[Extending](extending.md) shows how plugins use the rest. Tables are Polars frames.

This page is generated from the docstrings. Edit those, then run `make docs`.
"""


def list_public_objects() -> Iterator[tuple[str, Any]]:
    """Yield each exported name with its object. A class is followed by its documented public methods."""
    for name in sorted(gardenpath.__all__, key=str.lower):
        yield name, (target := getattr(gardenpath, name))
        for member in vars(target) if inspect.isclass(target) else ():
            method = getattr(target, member)
            if not member.startswith("_") and inspect.isroutine(method) and method.__doc__:
                yield f"{name}.{member}", method


def get_parameters(target: Any) -> list[inspect.Parameter]:
    if inspect.isclass(target) and issubclass(target, Exception):
        return []
    parameters = inspect.signature(target, annotation_format=Format.STRING).parameters
    return [parameter for parameter in parameters.values() if parameter.name != "self"]


def parse_docstring(target: Any) -> docstring_parser.Docstring:
    return docstring_parser.parse(inspect.getdoc(target) or "", docstring_parser.DocstringStyle.GOOGLE)


def get_descriptions(target: Any) -> dict[str, str]:
    """Map each parameter or attribute that the docstring of `target` describes to its text, on one line."""
    entries = parse_docstring(target).params
    return {entry.arg_name.lstrip("*"): " ".join((entry.description or "").split()) for entry in entries}


def render_entry(name: str, target: Any) -> Iterator[str]:
    """Yield the paragraphs of one entry."""
    docstring, descriptions = parse_docstring(target), get_descriptions(target)
    yield f"{'###' if '.' in name else '##'} {name}"
    yield from filter(None, [docstring.short_description, docstring.long_description])
    if parameters := get_parameters(target):
        rows = [_render_row(parameter, descriptions[parameter.name]) for parameter in parameters]
        yield "\n".join(["| Parameter | Type | Default | Meaning |", "| --- | --- | --- | --- |", *rows])
    if docstring.returns:
        # The parser reads the text before a first colon as a type.
        text = ": ".join(filter(None, [docstring.returns.type_name, docstring.returns.description]))
        yield f"**Returns:** {text}"
    for error in docstring.raises:
        yield f"**Raises `{error.type_name}`:** {error.description}"
    for example in docstring.examples:
        yield f"```python\n{example.description}\n```"


def _render_row(parameter: inspect.Parameter, description: str) -> str:
    name = parameter.replace(annotation=parameter.empty, default=parameter.empty)  # with any * or **
    default = "" if parameter.default is parameter.empty else f"`{parameter.default!r}`"
    cells = [f"`{name}`", f"`{parameter.annotation}`", default, description]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def render_reference() -> str:
    paragraphs = (text for name, target in list_public_objects() for text in render_entry(name, target))
    return INTRODUCTION + "\n" + "\n\n".join(paragraphs) + "\n"


if __name__ == "__main__":
    print(render_reference(), end="")
