"""Brings a repo that an earlier release made up to date. Nothing that the user wrote is deleted."""

from pathlib import Path

from gardenpath.errors import GardenpathError
from gardenpath.repo.migrations.copied_analysis import has_copied_analysis, remove_copied_analysis
from gardenpath.repo.migrations.pipeline import update_pipeline
from gardenpath.repo.migrations.python_overrides import validate_no_python_overrides


def migrate_repo(repo: Path) -> None:
    """Apply every migration that `repo` needs. dvc.yaml changes last, since it marks the others as done."""
    if has_copied_analysis(repo):
        remove_copied_analysis(repo)
    update_pipeline(repo)


def validate_repo_layout(repo: Path) -> None:
    """Raise an error if `repo` has files from an earlier release that would now be misread."""
    if has_copied_analysis(repo):
        raise GardenpathError(
            "this repo has an earlier version's copy of the analysis in sql/ and analysis/; "
            "run `gardenpath run` once, which removes the copies and keeps your own files"
        )
    validate_no_python_overrides(repo)
