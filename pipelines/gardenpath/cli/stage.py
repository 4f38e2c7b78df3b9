"""`gardenpath stage ...`, the commands that dvc.yaml runs."""

import os
from pathlib import Path

import typer

app = typer.Typer(help="The stages of dvc.yaml. Run them with `dvc repro`.")


@app.command()
def prepare() -> None:
    from gardenpath.repo.data import open_data_directory
    from gardenpath.repo.migrations import validate_repo_layout
    from gardenpath.stages.prepare import prepare_inputs

    validate_repo_layout(Path())
    # `dvc repro` has just recorded data/ as it found it, which may be behind the commit.
    with open_data_directory():
        prepare_inputs()


@app.command()
def measure(stage: str, entry: str) -> None:
    from gardenpath.stages.measure import run_measure_stage

    run_measure_stage(stage, entry)


@app.command()
def own_measures() -> None:
    from gardenpath.stages.measure import run_user_measures_stage

    run_user_measures_stage()


@app.command()
def build() -> None:
    # The fits are many and small. More threads would gain nothing, and would reorder floating-point sums.
    os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1"))
    from gardenpath.models.startup import release_process
    from gardenpath.stages.build import build_results
    from gardenpath_analysis.runner import run_analyses

    release_process()
    build_results(run_analyses)
