"""The files that a repo adds, and the built-in files that they override."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gardenpath import layout
from gardenpath.errors import GardenpathError

USER_DIRECTORIES = (layout.SQL, layout.ANALYSIS, layout.USER_MEASURES)
# A relation or a paper is identified by its file name, in any directory. Other files are by their path.
SUFFIXES_MATCHED_BY_NAME = (".sql", ".yaml")


class UserFile(NamedTuple):
    name: Path  # relative to the repo's root
    path: Path
    overrides: Path | None


def list_built_in_files() -> dict[Path, Path]:
    """Return each file that a repo can override, keyed by the path that the repo's copy would have."""
    return {
        name: path
        for user_directory, directory in layout.BUILT_IN.items()
        for path in list_files(directory)
        if (name := user_directory / path.relative_to(directory)).suffix != ".py"
        and name.parent.name != layout.QUERY_DIRECTORY_NAME
    }


def list_user_files(repo: Path = Path()) -> list[UserFile]:
    """Return the files that `repo` adds or overrides. An unchanged copy of a built-in file is omitted."""
    built_in_files = {_get_identity(name): path for name, path in list_built_in_files().items()}
    user_files: dict[str, UserFile] = {}
    for path in (path for directory in USER_DIRECTORIES for path in list_files(repo / directory)):
        name = path.relative_to(repo)
        built_in = built_in_files.get(_get_identity(name))
        # gardenpath's checkout is a repo too, and its analysis/ holds the built-in package.
        is_built_in = path.resolve().is_relative_to(layout.BUILT_IN[layout.ANALYSIS])
        if is_built_in or (built_in and built_in.read_bytes() == path.read_bytes()):
            continue
        first = user_files.setdefault(_get_identity(name), UserFile(name, path, built_in))
        if first.name != name and name.suffix == ".sql":
            raise GardenpathError(f"{first.name} and {name} both define {name.stem}; rename or delete one")
    return list(user_files.values())


def list_active_files(suffix: str, repo: Path = Path()) -> list[Path]:
    """Return the built-in files with `suffix` that `repo` does not override, and then those of `repo`."""
    user_files = list_user_files(repo)
    overridden = {file.overrides for file in user_files}
    paths = [path for path in list_built_in_files().values() if path not in overridden]
    return [path for path in (*paths, *(file.path for file in user_files)) if path.suffix == suffix]


def list_files(directory: Path) -> Iterator[Path]:
    """Yield the files under `directory` in sorted order, without hidden files and bytecode."""
    for path in sorted(directory.rglob("*")):
        is_hidden = any(part.startswith((".", "__pycache__")) for part in path.relative_to(directory).parts)
        if path.is_file() and not is_hidden:
            yield path


def _get_identity(name: Path) -> str:
    return name.name.lower() if name.suffix in SUFFIXES_MATCHED_BY_NAME else name.as_posix()
