"""The contract of every reader, on its synthetic file in samples/."""

from pathlib import Path

import pytest

from gardenpath.importing.mapping import map_columns
from gardenpath.importing.options import MappingOptions, ReaderOptions
from gardenpath.importing.readers import (
    READERS,
    eyelink,
    generic,
    ibex,
    jspsych,
    linger,
    psychopy,
    read_files,
    syntaxgym,
)
from gardenpath.importing.readers.reader import open_file
from gardenpath.importing.schema import LABELLED_KIND, READER_COLUMNS

SAMPLE_DIRECTORY = Path(__file__).parent / "samples"
SENTENCE = ("1", "a", "Owls hoot.")
# Maps each file to its reader, its sentence, and the measure of its readings.
SAMPLES = {
    "ibex_results.txt": (ibex.RESULTS_READER, SENTENCE, "self_paced"),
    "ibex_saved_table.csv": (ibex.SAVED_TABLE_READER, SENTENCE, "self_paced"),
    "linger_items.txt": (linger.ITEMS_READER, SENTENCE, None),
    "linger_results.dat": (linger.RESULTS_READER, SENTENCE, "self_paced"),
    "syntaxgym.json": (syntaxgym.READER, ("synthetic-1", "a", "Owls|hoot."), None),
    "jspsych.json": (jspsych.READER, SENTENCE, "self_paced"),
    "psychopy.csv": (psychopy.READER, SENTENCE, "self_paced"),
    "eyelink.tsv": (eyelink.READER, SENTENCE, "total_time"),
    "generic.csv": (generic.READER, SENTENCE, "self_paced"),
}


def test_every_reader_has_a_sample():
    assert {reader for reader, _, _ in SAMPLES.values()} == set(READERS)


@pytest.mark.parametrize("name", SAMPLES)
def test_sample_is_detected_by_its_reader_only_and_imports_expected_values(importer, name):
    path, (expected_reader, sentence, measure) = SAMPLE_DIRECTORY / name, SAMPLES[name]
    (file,) = open_file(path, ReaderOptions())
    # The generic reader is the fallback, and detects every file.
    assert {reader for reader in READERS if reader.detect(file)} == {expected_reader, generic.READER}

    tables, _ = map_columns(read_files([path], ReaderOptions())[0], MappingOptions())
    internal_columns = {
        column for table in tables for column in table.frame.columns if column.startswith("_")
    }
    assert internal_columns <= {*READER_COLUMNS, LABELLED_KIND}

    importer(path)
    assert importer.get_rows("sentences", "item", "condition", "sentence") == [sentence]
    expected_readings = [(measure, 1, 1, "Owls", 301), (measure, 1, 2, "hoot.", 302)] if measure else []
    assert (
        importer.get_rows("readings", "measure", "participant", "word_index", "word", "value")
        == expected_readings
    )
