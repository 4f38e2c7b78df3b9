"""The `gardenpath` command. Data goes to the standard output, progress and errors to the standard error."""

import gc
import sys
from typing import Annotated

import typer

import gardenpath
from gardenpath.cli import add, pipeline, plan, score, sql, stage
from gardenpath.errors import GardenpathError
from gardenpath.garbage_collection import reduce_garbage_collection
from gardenpath.models.startup import claim_process

app = typer.Typer(
    help="""Where do language models stumble as people do?

    \b
    Examples:
      gardenpath init my-study && cd my-study
      gardenpath add items.xlsx results.csv --study mine
      gardenpath run
      gardenpath score sentences.txt --measure surprisal
    """,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
COMMANDS = (
    pipeline.init,
    pipeline.fetch,
    add.add,
    pipeline.run,
    pipeline.merge,
    sql.sql,
    plan.power,
    plan.export,
)
for command in (*COMMANDS, score.score, score.answer):
    app.command()(command)
app.add_typer(stage.app, name="stage", hidden=True)


def _print_version(is_requested: bool) -> None:
    if is_requested:
        typer.echo(f"gardenpath {gardenpath.__version__}")
        raise typer.Exit


@app.callback()
def _parse_global_options(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    pass


@reduce_garbage_collection()
@claim_process()
def main() -> None:
    try:
        app()
    except (GardenpathError, OSError) as error:
        print(f"gardenpath: {error}", file=sys.stderr)
        sys.exit(1)
    finally:
        # Skips the garbage collection at exit, which takes a second over the libraries' objects.
        # triton, which torch may import, would print every uncollected object as a leak.
        if "triton" not in sys.modules:
            gc.freeze()
