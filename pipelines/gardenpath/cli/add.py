"""`gardenpath add`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import gardenpath
from gardenpath.errors import GardenpathError

LAYOUT, DESIGN, DATA = "Columns and layout", "Design", "Human data and predictors"


def _create_option(metavar: str, text: str, panel: str | None = None) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel=panel, show_default=False)


def add(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="Tables, SyntaxGym suites, or files of (PC)Ibex, Linger, jsPsych, PsychoPy or EyeLink.",
        ),
    ],
    study: Annotated[str, _create_option("NAME", "The study to create or add to, in data/NAME.")],
    column: Annotated[
        list[str] | None,
        _create_option(
            "ROLE=NAME",
            'Name a column, as in item=Set, or compute it in SQL, as in "item=code // 10".',
            LAYOUT,
        ),
    ] = None,
    where: Annotated[
        str | None,
        _create_option("SQL", "Read only the rows that meet a condition, as in \"task = 'spr'\".", LAYOUT),
    ] = None,
    keep: Annotated[
        list[str] | None, _create_option("A,B", "Columns to store as variables, such as age.", LAYOUT)
    ] = None,
    sheet: Annotated[
        list[str] | None, _create_option("NAME", "A sheet to read. Repeat it for more.", LAYOUT)
    ] = None,
    wide: Annotated[
        list[str] | None, _create_option("A,B", "Columns with one condition each.", LAYOUT)
    ] = None,
    regions: Annotated[
        list[str] | None, _create_option("A,B,C", "Columns with one region each.", LAYOUT)
    ] = None,
    region_mark: Annotated[
        str | None, _create_option("SIGN", "What marks regions, if not |.", LAYOUT)
    ] = None,
    critical_word: Annotated[
        int | None, _create_option("N", "The critical word of every item. -1 is the last.", DESIGN)
    ] = None,
    critical_region: Annotated[
        str | None, _create_option("N|NAME", "The critical region of every item. -1 is the last.", DESIGN)
    ] = None,
    factor: Annotated[
        list[str] | None, _create_option("A,B", "Factor columns, or names for the parts of nps_amb.", DESIGN)
    ] = None,
    contrast: Annotated[
        str | None, _create_option("FACTOR[=A,B]", "The effect of interest: level A minus level B.", DESIGN)
    ] = None,
    kind: Annotated[
        list[str] | None,
        _create_option(
            "[LABEL=]KIND",
            "filler, practice or experimental: for a label, or for sentences that don't say.",
            DESIGN,
        ),
    ] = None,
    title: Annotated[str | None, _create_option("TEXT", "The study's title in the report.", DESIGN)] = None,
    language: Annotated[str | None, _create_option("CODE", "The items' language, if not en.", DESIGN)] = None,
    measure: Annotated[
        str | None, _create_option("NAME", "What a table's times are, if not self_paced.", DATA)
    ] = None,
    unit: Annotated[str | None, _create_option("s|ms|us", "The unit of the times, if not ms.", DATA)] = None,
    count_from: Annotated[
        int | None, _create_option("0|1", "The first word's number, where no words show it.", DATA)
    ] = None,
    answers: Annotated[
        list[str] | None, _create_option("CODE=ANSWER", "What keys or codes mean, as in F=Yes,J=No.", DATA)
    ] = None,
    participant_from_file: Annotated[
        bool, typer.Option("--participant-from-file", help="Each file is one person's.", rich_help_panel=DATA)
    ] = False,
    people: Annotated[
        str | None, _create_option("new|same", "Whether ids that the study has are other people.", DATA)
    ] = None,
    other_wording: Annotated[
        str | None,
        _create_option("same|separate", "What a trial is whose text is not quite its item's.", DATA),
    ] = None,
    repeats: Annotated[
        str | None,
        _create_option("first", "Keep only first trials, where many sentences were repeated.", DATA),
    ] = None,
    predictor: Annotated[
        list[str] | None, _create_option("A,B", "Columns of your own word values.", DATA)
    ] = None,
    decimal: Annotated[
        str | None, _create_option("SIGN", "The decimal mark, where 1,234 is unclear.", DATA)
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite rows that the study has.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would be read, and write nothing.")
    ] = False,
) -> None:
    """Import items, results or predictors into a study, and print what was understood.

    Mark each item's critical word with *asterisks*, a critical_word column or --critical-word.

    \b
    Examples:
      gardenpath add items.xlsx results.csv --study mine
      gardenpath add items.csv --study mine --region-mark / --critical-region 3
      gardenpath add times.csv --study mine --column participant=who --column value=ms
      gardenpath add raw/*.csv --study mine --participant-from-file --keep age --dry-run
    """
    kinds = _split_names(kind)
    summary = gardenpath.add(
        files,
        study,
        columns=_parse_pairs(column or [], "--column", "ROLE=NAME, as in item=Set"),
        where=where,
        keep=_split_names(keep),
        sheets=sheet or [],
        wide=_split_names(wide),
        regions=_split_names(regions),
        region_mark=region_mark,
        critical_word=critical_word,
        critical_region=critical_region,
        factors=_split_names(factor),
        contrast=contrast,
        kind=next((name for name in kinds if "=" not in name), None),
        kinds=dict(pair.rsplit("=", 1) for pair in kinds if "=" in pair),
        title=title,
        language=language,
        measure=measure,
        unit=unit,
        count_from=count_from,
        answers=_parse_pairs(_split_names(answers), "--answers", "CODE=ANSWER, as in F=Yes,J=No"),
        participant_from_file=participant_from_file,
        people=people,
        other_wording=other_wording,
        repeats=repeats,
        predictors=_split_names(predictor),
        decimal=decimal,
        replace=replace,
        dry_run=dry_run,
    )
    typer.echo(summary)


def _parse_pairs(pairs: list[str], option: str, expected_form: str) -> dict[str, str]:
    if invalid_pairs := [pair for pair in pairs if "=" not in pair]:
        raise GardenpathError(f"{option} {invalid_pairs[0]}: write {expected_form}")
    return dict(pair.split("=", 1) for pair in pairs)


def _split_names(values: list[str] | None) -> list[str]:
    return [name.strip() for names in values or [] for name in names.split(",") if name.strip()]
