"""Updates a repo's dvc.yaml. Its comments, and any stages that the user added, stay."""

import sys
from pathlib import Path
from typing import Any

import yaml

from gardenpath import layout
from gardenpath.errors import GardenpathError
from gardenpath.repo.dvc_command import edit_dvc_file

COPIED_DIRECTORIES = (layout.SQL, layout.ANALYSIS)
UNTRACKED_OUTPUTS = (layout.DATABASE, layout.REPORT, layout.EXPORTS)


def update_pipeline(repo: Path) -> None:
    """Add the stages that `repo` lacks, and remove the build stage's obsolete dependencies and outputs."""
    template_stages, repo_stages = read_stages(layout.TEMPLATE), read_stages(repo)
    new_stages = {name: stage for name, stage in template_stages.items() if name not in repo_stages}
    build = repo_stages.get("build", {})
    copied_names = [str(directory) for directory in COPIED_DIRECTORIES]
    depends_on_copies = set(copied_names) <= set(build.get("deps", []))
    tracks_database = layout.DATABASE.as_posix() in map(_get_path, build.get("outs", []))
    if not (new_stages or depends_on_copies or tracks_database):
        return
    with edit_dvc_file(repo / layout.PIPELINE) as pipeline:
        stages = pipeline.setdefault("stages", {})
        stages.update(new_stages)
        # DVC merges `vars` with params.yaml, which then needs no section for a measure that it doesn't use.
        defaults: dict[str, Any] = {
            name: {"models": {}} for name in new_stages if "foreach" in new_stages[name]
        }
        if defaults:
            pipeline.setdefault("vars", []).append(defaults)
        if depends_on_copies:
            for name in copied_names:
                stages["build"]["deps"].remove(name)
        if tracks_database:
            _untrack_build_outputs(stages)
    if new_stages:
        print(f"dvc.yaml has gained these stages: {', '.join(new_stages)}", file=sys.stderr)


def _untrack_build_outputs(stages: dict[str, Any]) -> None:
    """Remove UNTRACKED_OUTPUTS from the build stage. Stages that read them still run after it."""

    def is_untracked(entry: str | dict[str, Any]) -> bool:
        path = Path(_get_path(entry))
        return any(path.is_relative_to(output) for output in UNTRACKED_OUTPUTS)

    build, metrics_path = stages["build"], layout.METRICS.as_posix()
    if remaining_outputs := [entry for entry in build.pop("outs") if not is_untracked(entry)]:
        build["outs"] = remaining_outputs
    # Without a persistent output, DVC would restore the stage from its run cache, and build no database.
    other_metrics = [entry for entry in build.get("metrics", []) if _get_path(entry) != metrics_path]
    build["metrics"] = [{metrics_path: {"persist": True}}, *other_metrics]
    for stage in stages.values():
        dependencies = stage.get("do", stage).get("deps", [])
        if any(map(is_untracked, dependencies)) and metrics_path not in dependencies:
            dependencies.append(metrics_path)
    print("dvc.yaml no longer lists the database, report and exports as outputs. Commit it", file=sys.stderr)


def _get_path(entry: str | dict[str, Any]) -> str:
    """An output in dvc.yaml is a path, or a mapping from its path to its options."""
    return entry if isinstance(entry, str) else next(iter(entry))


def read_stages(repo: Path) -> dict[str, Any]:
    try:
        return (yaml.safe_load((repo / layout.PIPELINE).read_bytes()) or {}).get("stages") or {}
    except FileNotFoundError:
        return {}
    except yaml.YAMLError as error:
        raise GardenpathError(f"{layout.PIPELINE}: {' '.join(str(error).split())}") from error
