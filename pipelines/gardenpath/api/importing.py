"""The Python form of `gardenpath add`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from gardenpath import importing
from gardenpath.importing import Summary
from gardenpath.repo.data import open_data_directory


def add(
    files: str | Path | Sequence[str | Path],
    study: str,
    repo: str | Path | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    where: str | None = None,
    keep: Sequence[str] = (),
    sheets: Sequence[str] = (),
    wide: Sequence[str] = (),
    regions: Sequence[str] = (),
    region_mark: str | None = None,
    critical_word: int | None = None,
    critical_region: int | str | None = None,
    factors: Sequence[str] = (),
    contrast: str | None = None,
    kind: str | None = None,
    kinds: Mapping[str, str] | None = None,
    title: str | None = None,
    language: str | None = None,
    measure: str | None = None,
    unit: str | None = None,
    count_from: int | None = None,
    answers: Mapping[str, str] | None = None,
    participant_from_file: bool = False,
    people: str | None = None,
    other_wording: str | None = None,
    repeats: str | None = None,
    predictors: Sequence[str] = (),
    decimal: str | None = None,
    replace: bool = False,
    dry_run: bool = False,
) -> Summary:
    """Import items, results or predictors into a study. Either every file is imported, or none is.

    Args:
        files: Tables, SyntaxGym suites, or files of (PC)Ibex, Linger, jsPsych, PsychoPy or Data Viewer.
        study: The study to create or add to, in `data/<study>`.
        repo: A directory in the analysis repo. The default is the working directory.
        columns: Maps a role, such as `item`, to the column that has it, or to a SQL expression.
        where: A SQL condition that rows must meet, such as `"task = 'spr'"`.
        keep: Columns to store as variables. No other column of a participant table is stored.
        sheets: The sheets of a workbook to read. The default is the first with a recognized column.
        wide: Columns that each hold one condition's sentence.
        regions: Columns that each hold one region, or the names of the regions in reading order.
        region_mark: The sign between regions, if it is not `|`.
        critical_word: The critical word of every item, counted from 1, or from -1 at the end.
        critical_region: The critical region of every item, counted in the same way, or its name.
        factors: Factor columns, or names for the parts of conditions such as `nps_amb`.
        contrast: The effect of interest: `"FACTOR"`, or `"FACTOR=A,B"` for level A minus level B.
        kind: `"experimental"`, `"filler"` or `"practice"`, for sentences whose file does not say.
        kinds: Maps a label to the kind of the sentences that have it.
        title: The study's title in the report.
        language: The code of the items' language, if it is not `en`.
        measure: What a table's times measure, if it is not `self_paced`.
        unit: The unit of the times: `"s"`, `"ms"` (the default) or `"us"`.
        count_from: The number of a sentence's first word, 0 or 1, if the file has no words to show it.
        answers: Maps a key or code to its answer, such as `{"F": "Yes", "J": "No"}`.
        participant_from_file: Whether each file holds one participant's data.
        people: `"new"` or `"same"`: whether ids that the study already has belong to other participants.
        other_wording: `"same"` or `"separate"`: whether a trial whose text differs slightly from its item's
            belongs to that item, or to a new one.
        repeats: `"first"` keeps only the first trial where a participant saw a sentence more than once.
        predictors: Columns with a value for each word, to store as predictors.
        decimal: The decimal mark, `"."` or `","`, if numbers such as 1,234 are ambiguous.
        replace: Whether to overwrite rows that the study already has.
        dry_run: Whether to report what would be imported, and write nothing.

    Returns:
        The import report. Printing it shows what became of each column and each kind of row.

    Raises:
        GardenpathError: A file is invalid or ambiguous. The message names the file, the row and the reason.

    Example:
        print(gardenpath.add(["items.xlsx", "results.csv"], "pilot", critical_word=7, keep=["age"]))
    """
    paths = [Path(files)] if isinstance(files, str | Path) else [Path(file) for file in files]
    with open_data_directory(repo) as data_directory:
        return importing.add(
            paths,
            study,
            data_directory,
            columns=columns or {},
            where=where,
            keep=keep,
            sheets=sheets,
            wide=wide,
            regions=regions,
            region_mark=region_mark,
            critical_word=critical_word,
            critical_region=critical_region,
            factors=factors,
            contrast=contrast,
            kind=kind,
            kinds=kinds or {},
            title=title,
            language=language,
            measure=measure,
            unit=unit,
            count_from=count_from,
            answers=answers or {},
            participant_from_file=participant_from_file,
            people=people,
            other_wording=other_wording,
            repeats=repeats,
            predictors=predictors,
            decimal=decimal,
            replace=replace,
            dry_run=dry_run,
        )
