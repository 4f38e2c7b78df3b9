"""Writes a study's lists and its PCIbex script to a directory."""

from pathlib import Path
from typing import NamedTuple

import polars as pl

from gardenpath import layout
from gardenpath.atomic import write_bytes
from gardenpath.errors import GardenpathError
from gardenpath.experiments.lists import build_latin_square
from gardenpath.store.export import export_table
from gardenpath.studies.read import read_study_by_name

SCRIPT_TEMPLATE = Path(__file__).with_name("main.js")
ITEMS_FILE = "items.csv"


class Experiment(NamedTuple):
    """The result of `export`. Printing it gives the summary that `gardenpath export` prints.

    Attributes:
        items: The path of items.csv.
        script: The path of main.js.
        lists: The rows of items.csv, one for each trial of each list. `group` numbers the lists from 1. The
            other columns are `item`, `condition`, `sentence`, `kind`, `context`, `question`, `answer` and
            `question_kind`.
        notes: Caveats about the design, such as unbalanced conditions or a lack of fillers.

    Example:
        experiment = gardenpath.export("starter", "experiment")
        first_list = experiment.lists.filter(group=1)
    """

    items: Path
    script: Path
    lists: pl.DataFrame
    notes: list[str]

    def __str__(self) -> str:
        first_list = self.lists.filter(group=1)
        kind_counts = ", ".join(
            f"{count} {kind}" for kind, count in first_list["kind"].value_counts().sort("kind").rows()
        )
        list_count = self.lists["group"].n_unique()
        noun = "lists" if list_count > 1 else "list"
        return "\n".join(
            [
                f"{self.items}: {list_count} {noun} of {first_list.height} trials ({kind_counts}), "
                f"{first_list['question'].count()} with a question",
                f"{self.script}: self-paced reading for PCIbex",
                *(f"  note: {note}" for note in self.notes),
            ]
        )


def export(study: str, to: str | Path, repo: str | Path | None = None, replace: bool = False) -> Experiment:
    """Write counterbalanced lists as items.csv, and a self-paced reading script for PCIbex as main.js.

    The lists form a Latin square. `add` imports the experiment's results file without any options.

    Args:
        study: The name of a study in the repo's `data/` directory.
        to: The output directory, which is created if necessary. A relative path starts at the working
            directory. It must be outside `data/`.
        repo: The analysis repo, or any directory inside it. The default is the working directory.
        replace: Whether to overwrite an existing items.csv or main.js.

    Returns:
        An `Experiment` with the paths of the two files, the lists, and notes on the design.

    Raises:
        GardenpathError: If `repo` is not in an analysis repo; if `study` does not exist, is invalid, lacks
            the text of its sentences, has passages or requires more than 64 lists; if `to` is inside
            `data/`; or if an output file exists and `replace` is false.

    Example:
        experiment = gardenpath.export("starter", "experiment")
        print(experiment)
    """
    data_directory, output_directory = layout.find_repo(repo) / layout.DATA, Path(to)
    if output_directory.resolve().is_relative_to(data_directory.resolve()):
        raise GardenpathError(
            f"{output_directory} is inside data/, which holds only studies; choose another directory"
        )
    trials, notes = build_latin_square(read_study_by_name(data_directory, study))
    items_path, script_path = output_directory / ITEMS_FILE, output_directory / SCRIPT_TEMPLATE.name
    for path in (items_path, script_path):
        if path.exists() and not replace:
            raise GardenpathError(f"{path} already exists; choose another directory, or pass --replace")
    output_directory.mkdir(parents=True, exist_ok=True)
    export_table(trials, items_path)
    write_bytes(script_path, SCRIPT_TEMPLATE.read_bytes())
    return Experiment(items_path, script_path, trials, notes)
