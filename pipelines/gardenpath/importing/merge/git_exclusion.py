"""Exclusion from git of the raw files, which contain participant ids."""

import re
from collections.abc import Sequence
from pathlib import Path

from gardenpath.git import run_git
from gardenpath.importing.report import ImportReport


def exclude_from_git(repo: Path, raw_files: Sequence[Path], dry_run: bool) -> ImportReport:
    """List `raw_files` in .git/info/exclude, which is not committed, since a file name can be an id."""
    report = ImportReport()
    if not (
        git_paths := run_git(repo, "rev-parse", "--show-toplevel", "--git-path", "info/exclude").splitlines()
    ):
        return report
    root, exclude_path = Path(git_paths[0]).resolve(), repo / git_paths[1]
    # These include both a symbolic link and its target.
    paths = [path.parent.resolve() / path.name for path in raw_files] + [path.resolve() for path in raw_files]
    names = list(
        dict.fromkeys(path.relative_to(root).as_posix() for path in paths if path.is_relative_to(root))
    )
    if not names:
        return report
    tracked_names = _list_git_files(root, names, "--cached")
    untracked_names = _list_git_files(root, names, "--others", "--exclude-standard")
    if not dry_run and (tracked_names or untracked_names):
        _append_patterns(exclude_path, [*tracked_names, *untracked_names])
    if untracked_names:
        suffix = f" and {len(untracked_names) - 1} more" if len(untracked_names) > 1 else ""
        report.notes.append(
            f"git {'would ignore' if dry_run else 'now ignores'} {untracked_names[0]}{suffix}, as raw "
            "files hold participants' ids"
        )
    for name in tracked_names:
        report.warnings.append(
            f"git already tracks {name}, which holds participants' ids; run `git rm --cached` on it. It "
            "stays in any commit that has it, so don't push those"
        )
    return report


def _list_git_files(root: Path, names: list[str], *flags: str) -> list[str]:
    output = run_git(root, "--literal-pathspecs", "ls-files", "-z", *flags, "--", *names)
    return [name for name in output.split("\0") if name]


def _append_patterns(exclude_path: Path, names: list[str]) -> None:
    lines = exclude_path.read_text(encoding="utf-8").splitlines() if exclude_path.exists() else []
    patterns = ["/" + re.sub(r"([\\*?\[ ])", r"\\\1", name) for name in names]
    lines += [pattern for pattern in patterns if pattern not in lines]
    exclude_path.parent.mkdir(exist_ok=True)
    exclude_path.write_text("\n".join(lines) + "\n", encoding="utf-8")
