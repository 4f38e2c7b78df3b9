"""The first stage: validates the studies and params, then writes each model stage's input file."""

import shutil
import sys

from gardenpath import layout
from gardenpath.atomic import write_json
from gardenpath.errors import GardenpathError
from gardenpath.measures import MEASURE_NAMES
from gardenpath.models.parser_files import check_parser_exists
from gardenpath.params import Entry, read_params
from gardenpath.stages.build_record import invalidate_stale_build
from gardenpath.stages.stage_inputs import (
    build_stage_input,
    read_current_manifest,
    resolve_checkpoint,
    select_keyed_inputs,
)
from gardenpath.stages.study_tables import read_study_tables
from gardenpath.studies.fetch import STUDY_NAMES


def prepare_inputs() -> None:
    params = read_params(layout.PARAMS)
    relations = read_study_tables(params)
    valid_studies = {*STUDY_NAMES, *relations["studies"]["study"]}
    for study, language in relations["studies"]["study", "language"].rows():
        if not any(language in entry.settings.languages for entry in params.entries):
            print(
                f"Study {study} is in {language}, and no model in params.yaml "
                f"has `languages: [{language}]`, so none reads it",
                file=sys.stderr,
            )
    _move_inactive_results(params.entries)
    plugin_digests = {}
    for entry in params.entries:
        _validate_study_names(entry, valid_studies)
        stage_input = build_stage_input(entry, select_keyed_inputs(entry, relations), params.compute)
        if stage_input.inputs and read_current_manifest(entry, stage_input) is None:
            for revision in entry.revisions:
                resolve_checkpoint(entry, revision, params.compute)
            for parser in getattr(entry.settings, "parsers", []):
                check_parser_exists(parser)
        write_json(entry.stage_input_file, vars(stage_input))
        if entry.is_plugin:
            plugin_digests[f"{entry.stage}@{entry.name}"] = stage_input.digest
    write_json(layout.USER_MEASURE_INPUTS, plugin_digests)
    layout.MEASURES.mkdir(parents=True, exist_ok=True)
    invalidate_stale_build()


def _move_inactive_results(entries: list[Entry]) -> None:
    """Keep in results/measures only the results of `entries`, and the others in results/inactive.

    dvc.lock has a hash of all of results/measures, and a clone pulls only the current entries' results.
    """
    active = {entry.output_directory.relative_to(layout.MEASURES) for entry in entries if not entry.is_plugin}
    stored = {
        path.relative_to(layout.MEASURES)
        for stage in MEASURE_NAMES
        for path in layout.MEASURES.glob(f"{stage}/*/")
    }
    moves = [(layout.MEASURES / name, layout.INACTIVE_RESULTS / name) for name in stored - active]
    moves += [(layout.INACTIVE_RESULTS / name, layout.MEASURES / name) for name in active - stored]
    for source, destination in moves:
        if source.exists():
            shutil.rmtree(destination, ignore_errors=True)
            destination.parent.mkdir(parents=True, exist_ok=True)
            source.rename(destination)


def _validate_study_names(entry: Entry, valid_studies: set[str]) -> None:
    for setting in ("studies", "skip_studies", "critical_words_only"):
        names = getattr(entry.settings, setting, None)
        if isinstance(names, list) and (unknown_names := sorted(set(names) - valid_studies)):
            raise GardenpathError(f"{entry.params_location}: {setting}: there is no study {unknown_names[0]}")
