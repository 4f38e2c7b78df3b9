"""The tables and views of a repo: the built-in ones, and the user's."""

from pathlib import Path

import yaml

from gardenpath import layout
from gardenpath.store.schema import Schema
from gardenpath.user_files import list_active_files

GLOSSARY = "columns.yaml"


def load_schema(repo: Path = Path()) -> Schema:
    glossaries = (directory / GLOSSARY for directory in (layout.BUILT_IN[layout.SQL], repo / layout.SQL))
    definitions = [yaml.safe_load(path.read_bytes()) or {} for path in glossaries if path.exists()]
    return Schema(
        list_active_files(".sql", repo),
        {name: text for glossary in definitions for name, text in glossary.items()},
    )
