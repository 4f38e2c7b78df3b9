"""`gardenpath init`, `fetch` and `run`."""

from pathlib import Path
from typing import Annotated

import typer

import gardenpath
from gardenpath.errors import GardenpathError


def init(directory: Annotated[Path, typer.Argument(metavar="DIR", help="Where to make the repo.")]) -> None:
    """Make an analysis repo: git, DVC, the pipeline's files and the starter study.

    \b
    Example:
      gardenpath init my-study && cd my-study && gardenpath run
    """
    typer.echo(
        f"Made {gardenpath.init(directory)}. In it, `gardenpath add` your own study, or `gardenpath run`."
    )


def fetch(
    studies: Annotated[
        list[str] | None, typer.Argument(metavar="[STUDY]...", help="All, if none is named.")
    ] = None,
) -> None:
    """Put the starter study and the public studies into data/.

    GARDENPATH_SOURCES=DIR reads a local copy of the sources in place of the network.

    \b
    Examples:
      gardenpath fetch
      gardenpath fetch sap natural_stories
    """
    if failures := gardenpath.fetch(studies or []):
        for study, reason in failures.items():
            typer.echo(f"{study}: {reason}", err=True)
        raise GardenpathError(f"could not fetch {', '.join(failures)}")


def run() -> None:
    """Rebuild whatever has changed, then print the findings and the report's path.

    If data/ is absent, it is pulled from the DVC remote or, with no remote, fetched.

    \b
    Example:
      gardenpath run
    """
    result = gardenpath.run()
    for finding in result.findings:
        typer.echo(f"- {finding}")
    if result.missing:
        typer.echo(
            f"\nPublic studies not in this repo: {', '.join(result.missing)}. `gardenpath fetch` gets them."
        )
        for study, reason in result.missing.items():
            if reason:
                typer.echo(f"  {study}: {reason}")
    typer.echo(f"\nReport: {result.report}")


def merge(
    separate: Annotated[
        bool, typer.Option("--separate", help="Keep the two versions as two studies, NAME and NAME-2.")
    ] = False,
) -> None:
    """Keep both versions of a study that two people changed.

    Both sides' participants and rows go into one study. If the changes are incompatible, the version that
    was not pulled becomes the study NAME-2.

    \b
    Example:
      gardenpath merge && gardenpath run
    """
    if not gardenpath.merge(separate=separate):
        typer.echo("No study has conflicting changes.")
