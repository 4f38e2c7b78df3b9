"""Derives from git's history which version of data/ the checked-out commit stands for.

Git merges data.dvc as text, so a merge of two data versions either conflicts or keeps one side. This module
returns such a state as a `Merge` of both versions, which `snapshots.merge_snapshots` evaluates by study.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from gardenpath import layout
from gardenpath.git import run_git

# DVC's hash of a directory listing. NO_DATA is the version of a commit without data.dvc.
type Version = str
NO_DATA: Version = ""
VERSION_PATTERN = re.compile(r"\bmd5: ([0-9a-f]{32}\.dir)")
CONFLICT_MARKER = re.compile(r"^<{7} ", re.MULTILINE)
POINTER_PATH = f"./{layout.DATA_POINTER}"


class Merge(NamedTuple):
    """Two versions that diverged from `base`. `incoming` is the one that was pulled."""

    base: VersionTree
    local: VersionTree
    incoming: VersionTree


type VersionTree = Version | Merge


def create_merge(base: VersionTree, local: VersionTree, incoming: VersionTree) -> VersionTree:
    """Return the side that differs from `base`, or a `Merge` if both do."""
    if incoming in (base, local):
        return local
    return incoming if local == base else Merge(base, local, incoming)


def list_versions(tree: VersionTree) -> list[Version]:
    """Return the versions that `tree` combines, without the merge bases."""
    return [*list_versions(tree.local), *list_versions(tree.incoming)] if isinstance(tree, Merge) else [tree]


def parse_pointer(text: str) -> VersionTree:
    """Return the version that the text of data.dvc names, or both if it has conflict markers."""
    versions = VERSION_PATTERN.findall(text) or [NO_DATA]
    return create_merge(NO_DATA, versions[0], versions[-1])


class History:
    """The commits of a repo, with the text of data.dvc in each."""

    def __init__(self, root: Path, lineage: Mapping[Version, Sequence[Version]]) -> None:
        """`lineage` maps each version recorded in this clone to those that it includes, newest first."""
        self.root = root
        self.lineage = lineage
        self.head = self._parse_revision("HEAD")
        # Every commit that has been checked out, newest first.
        self.reflog = run_git(root, "rev-list", "--walk-reflogs", "HEAD", "--").split() or self.head
        self._rebased_branch = self._read_rebase_file("head-name").removeprefix("refs/heads/")
        # The local and incoming commits of a merge or rebase in progress, or else HEAD alone.
        self.tips = [*self._read_rebase_file("orig-head").split(), *self.head]
        self.tips += self._parse_revision("MERGE_HEAD")
        # Children come before their parents.
        graph = run_git(root, "rev-list", "--topo-order", "--parents", *self.tips, "--").splitlines()
        self._parents = {commit: parents for commit, *parents in map(str.split, graph)}
        self._pointer_texts = self._read_pointer_texts([*self._parents, *self.reflog])
        self._resolved: dict[str, VersionTree] = {}

    def get_pointer_text(self, commit: str) -> str:
        return self._pointer_texts[commit]

    def resolve_tips(self) -> VersionTree:
        """Return the data version of HEAD, merged with the other side of any merge or rebase in progress."""
        return self._merge_commits(self.tips) if self.tips else NO_DATA

    def resolve_index_conflict(self) -> VersionTree | None:
        """Return the merge that a stash, cherry-pick or revert left unresolved in data.dvc, if any."""
        texts = [run_git(self.root, "show", f":{stage}:{POINTER_PATH}") for stage in (1, 3)]
        if len(self.tips) != 1 or not texts[1]:
            return None
        base, applied = map(parse_pointer, texts)
        return create_merge(base, applied, self.resolve_tips())

    def list_visited_versions(self, reflog_length: int) -> list[Version]:
        """Return the versions checked out since the reflog had `reflog_length` entries, newest first."""
        commits = self.reflog[: max(0, len(self.reflog) - reflog_length)]
        return self._list_named_versions(self._pointer_texts[commit] for commit in commits)

    @cached_property
    def committed_versions(self) -> list[Version]:
        """The versions in branches and tags. A stash and a branch being rebased do not count."""
        exclusions = [f"--exclude={self._rebased_branch}"] if self._rebased_branch else []
        references = [*exclusions, "--branches", "--tags", "--remotes", *self.head]
        commits = run_git(self.root, "rev-list", *references, "--").split()
        return self._list_named_versions(self._read_pointer_texts(commits).values())

    def _resolve_commit(self, start: str) -> VersionTree:
        required = {start}
        for commit, parents in self._parents.items():
            if commit in required and commit not in self._resolved and self._inherits_pointer(commit):
                required.update(parents)
        for commit in reversed(self._parents):
            if commit in required and commit not in self._resolved:
                self._resolved[commit] = (
                    self._merge_commits(self._parents[commit])
                    if self._inherits_pointer(commit)
                    else self._resolve_new_pointer(commit)
                )
        return self._resolved[start]

    def _inherits_pointer(self, commit: str) -> bool:
        """Whether `commit` took its data.dvc from a parent, or is a merge that left it in conflict."""
        text, parents = self._pointer_texts[commit], self._parents[commit]
        is_unresolved_merge = len(parents) > 1 and bool(CONFLICT_MARKER.search(text))
        return is_unresolved_merge or any(self._pointer_texts[parent] == text for parent in parents)

    def _merge_commits(self, commits: Sequence[str]) -> VersionTree:
        merged, *others = (self._get_resolved(commit) for commit in commits)
        for commit, tree in zip(commits[1:], others, strict=True):
            if tree != merged:
                base = run_git(self.root, "merge-base", commits[0], commit).strip()
                merged = create_merge(self._get_resolved(base) if base else NO_DATA, merged, tree)
        return merged

    def _get_resolved(self, commit: str) -> VersionTree:
        return self._resolved[commit] if commit in self._resolved else self._resolve_commit(commit)

    def _resolve_new_pointer(self, commit: str) -> VersionTree:
        """A version recorded here and then rebased onto one that it does not include is merged with it."""
        version, parents = parse_pointer(self._pointer_texts[commit]), self._parents[commit]
        if isinstance(version, Merge) or version not in self.lineage or len(parents) != 1:
            return version
        included, parent_tree = self.lineage[version], self._get_resolved(parents[0])
        if set(list_versions(parent_tree)) <= set(included):
            return version
        ancestors = run_git(self.root, "rev-list", parents[0], "--").split()
        earlier_versions = self._list_named_versions(self._pointer_texts[name] for name in ancestors)
        base = next((candidate for candidate in included if candidate in (*earlier_versions, NO_DATA)), None)
        # A version that an ancestor has too was restored on purpose.
        if base is None or version in earlier_versions:
            return version
        return create_merge(base, version, parent_tree)

    @staticmethod
    def _list_named_versions(texts: Iterable[str]) -> list[Version]:
        versions = (version for text in dict.fromkeys(texts) for version in VERSION_PATTERN.findall(text))
        return list(dict.fromkeys(versions))

    def _read_pointer_texts(self, commits: Sequence[str]) -> dict[str, str]:
        """Map each of `commits` to its data.dvc, which is "" if it has none."""
        requests = "".join(f"{commit}:{POINTER_PATH}\n" for commit in commits)
        output = run_git(self.root, "cat-file", "--batch=%(objectname) blob", input_text=requests)
        texts = re.split(r"^\S+ (?:blob|missing)\n", output, flags=re.MULTILINE)[1:]
        return {commit: text.removesuffix("\n") for commit, text in zip(commits, texts, strict=True)}

    def _parse_revision(self, name: str) -> list[str]:
        return run_git(self.root, "rev-parse", "--quiet", "--verify", name).split()

    def _read_rebase_file(self, name: str) -> str:
        """Return the content of a file in the state of the rebase in progress, or "" if there is none."""
        git_directory = run_git(self.root, "rev-parse", "--absolute-git-dir").strip()
        paths = Path(git_directory).glob(f"rebase-*/{name}") if git_directory else ()
        return next((path.read_text(encoding="utf-8").strip() for path in paths), "")
