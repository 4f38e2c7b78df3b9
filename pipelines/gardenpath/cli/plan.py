"""`gardenpath power` and `gardenpath export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import gardenpath
from gardenpath.cli.output import Output, write_output

Study = Annotated[str, typer.Option(metavar="NAME", help="The study's directory in data/.")]


def power(
    study: Study,
    participants: Annotated[str, typer.Option(metavar="N,N,...", help="The sizes to try.")] = "24,48,96",
    effect: Annotated[
        float | None,
        typer.Option(metavar="MS", help="The true effect, for each word or region. By default, the pilot's."),
    ] = None,
    items: Annotated[
        int | None, typer.Option(metavar="N", help="By default, as many as the study has.")
    ] = None,
    contrast: Annotated[
        str | None, typer.Option(metavar="NAME", help="The contrast to test. By default, the main effect.")
    ] = None,
    place: Annotated[str, typer.Option(metavar="NAME", help="span, or one such as 'position 0'.")] = "span",
    measure: Annotated[str | None, typer.Option(metavar="NAME", help="If the pilot has several.")] = None,
    variances_from: Annotated[
        str | None, typer.Option(metavar="STUDY", help="Borrow the variances of another study in data/.")
    ] = None,
    simulations: Annotated[int, typer.Option(metavar="N", help="For each size.")] = 1000,
    seed: int = 0,
    output: Output = None,
) -> None:
    """Simulate the chance of finding the effect with each number of participants, and draw the curve.

    \b
    Examples:
      gardenpath power --study pilot --participants 24,48,96
      gardenpath power --study mine --participants 40,80 --effect 30 --items 32
    """
    try:
        sizes = [int(size) for size in participants.replace(",", " ").split()]
    except ValueError as error:
        raise typer.BadParameter(
            "give whole numbers, such as 24,48,96", param_hint="--participants"
        ) from error
    rows = gardenpath.power(
        study,
        sizes,
        effect=effect,
        items=items,
        contrast=contrast,
        place=place,
        measure=measure,
        variances_from=variances_from,
        simulations=simulations,
        seed=seed,
    )
    if sys.stdout.isatty() and not output:
        typer.echo(rows.to_pandas().to_string(index=False, float_format="{:.2f}".format))
    else:
        write_output(rows, output)


def export(
    study: Study,
    to: Annotated[Path, typer.Option(metavar="DIR", help="Where to write items.csv and main.js.")],
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite those files.")] = False,
) -> None:
    """Write counterbalanced lists and a PCIbex script for self-paced reading.

    \b
    Example:
      gardenpath export --study mine --to experiment
    """
    typer.echo(gardenpath.export(study, to, replace=replace))
