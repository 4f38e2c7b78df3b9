"""`gardenpath score` and `gardenpath answer`, which need no repo."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from gardenpath.cli.output import Output, write_output
from gardenpath.errors import GardenpathError

Model = Annotated[str | None, typer.Option(metavar="ID", help="A Hugging Face id, or a model's directory.")]
Revision = Annotated[str, typer.Option(metavar="NAME", help="The model's branch, tag or commit.")]
Device = Annotated[str, typer.Option(metavar="NAME", help="auto, cpu, cuda or mps.")]
Precision = Annotated[Literal["float32", "bfloat16"], typer.Option(help="bfloat16 is less exact.")]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="A setting of the measure, as in params.yaml."),
]


def score(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="A table with a `sentence` column, or a .txt with a sentence a line."
        ),
    ],
    measure: Annotated[
        str, typer.Option(metavar="NAME", help="surprisal, sf, reanalysis or, inside a repo, one of its own.")
    ] = "surprisal",
    model: Model = None,
    revision: Revision = "main",
    region_mark: Annotated[
        str, typer.Option(metavar="SIGN", help="What marks regions. It stands for a space.")
    ] = "|",
    settings: Settings = None,
    device: Device = "auto",
    precision: Precision = "float32",
    output: Output = None,
) -> None:
    """Score each word of each sentence, as CSV with one row per word.

    \b
    Examples:
      gardenpath score items.csv --measure surprisal --model openai-community/gpt2
      gardenpath score items.txt --measure sf --region-mark / --set completions=100
    """
    from gardenpath.api import scoring

    options = _parse_settings(
        settings, revision=revision, device=device, precision=precision, region_mark=region_mark
    )
    write_output(scoring.score(file, measure, model, **options), output)


def answer(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A table with `sentence` and `question` columns.")
    ],
    model: Model = None,
    revision: Revision = "main",
    settings: Settings = None,
    device: Device = "auto",
    precision: Precision = "float32",
    output: Output = None,
) -> None:
    """Answer each question: with a span of the sentence, or yes or no if the model generates text.

    \b
    Examples:
      gardenpath answer questions.csv
      gardenpath answer questions.csv --model google/flan-t5-base
    """
    from gardenpath.api import scoring

    options = _parse_settings(settings, revision=revision, device=device, precision=precision)
    write_output(scoring.answer(file, None, model or scoring.QA_MODEL, **options), output)


def _parse_settings(settings: list[str] | None, **options: str) -> dict[str, Any]:
    import yaml

    parsed = {}
    for setting in settings or []:
        name, equals, value = setting.partition("=")
        try:
            parsed[name] = yaml.safe_load(value)
        except yaml.YAMLError:
            equals = ""
        if not equals or name in ("sentences", "questions", "measure", "model"):
            raise GardenpathError(f"--set {setting}: write a setting's NAME=VALUE, as in completions=100")
    return parsed | options
