import csv
import io
import unicodedata

import pytest
from polars.testing import assert_frame_equal

from gardenpath.errors import GardenpathError
from gardenpath.studies.read import read_studies, read_study
from gardenpath.text import MAX_WORD_CHARACTERS, MAX_WORDS

# File name, text to replace, replacement, and expected substring of the error message.
INVALID_EDITS = [
    ("study.yaml", "title:", "titel:", ": titel: unknown key"),
    ("study.yaml", "title: Small", "format: 3\nnew_key: 1", "needs a newer gardenpath"),
    ("study.yaml", "[qa,", "[qaa,", ": measures: "),
    ("study.yaml", "[qa, surprisal]", "[qa", "line 3"),
    ("study.yaml", "contrast: ambiguity", "contrast: size", "'size' is not a factor"),
    ("study.yaml", "length:", "word length:", "'word length' can't name a factor"),
    ("study.yaml", "length:", "Item:", "the name is reserved or a factor's"),
    ("study.yaml", "length:", "Ambiguity:", "the name is reserved or a factor's"),
    ("study.yaml", "1.50", "007", "the levels of length must be non-empty and unique"),
    ("study.yaml", "spillover: 1", "spilover: 1", "analysis.spilover: unknown key"),
    ("study.yaml", "spillover: 1", "contrasts: {c: {T: 1, G: -1}}", "no condition 'G'"),
    ("sentences.csv", "007,F,", "007,T,", "row 3: the same item, condition as row 2"),
    ("sentences.csv", "NA,null", ",null", "row 4: item is empty"),
    ("sentences.csv", "critical_word", "critical_wrd", "column 'critical_wrd' is not one of"),
    ("sentences.csv", "Otters swim.", "| |", "row 4: the sentence has no words"),
    ("sentences.csv", "Otters", "o" * (MAX_WORD_CHARACTERS + 1), "row 4: a word is over"),
    ("sentences.csv", "Otters", "o " * MAX_WORDS, "row 4: the sentence has over"),
    ("sentences.csv", "filler", "fill", "row 4: kind is 'fill', not one of"),
    ("sentences.csv", "filler", "", "row 4: the factor length has no level"),
    ("sentences.csv", "007,yes", "7,yes", "row 2: length is '7', not one of '007', '1.50'"),
    ("sentences.csv", "007,no", "007,yes", "row 3: item '007' has the same factor levels in row 2"),
    ("sentences.csv", ",6,,", ",10,,", "row 2: critical_word is 10, but there are 9 words"),
    ("sentences.csv", ",6,,", ",0,,", "row 2: critical_word is '0', not an integer of at least 1"),
    ("sentences.csv", ",6,,", ",6,3,", "row 2: critical_word is 6 and critical_region is 3; set only one"),
    ("sentences.csv", ",4,", ",3,", "row 3: critical_region is 3"),
    ("questions.csv", "007,T", "7,T", "row 2: sentences.csv has no item '7' in condition 'T'"),
    ("questions.csv", ",No,", ",Never,", "row 3: the answer to a yes_no question is Yes or No"),
    ("questions.csv", "| scarf", "|", "row 2: an accepted answer is empty"),
    ("entities.csv", ",2", ",10", "row 2: item '007' in condition 'T' has no word_index 10"),
    ("entities.csv", "entity,word_index\n007,T,first", "word_index\n007,T", "the column entity is missing"),
    ("answers.csv", "Did Ann", "Did {Bo}", "row 2: questions.csv has no question 'Did {Bo} knit"),
    ("answers.csv", "FALSE", "maybe", "row 2: recorded_correct is 'maybe'"),
    ("readings.csv", "slipped", "scarf", "row 2: word is 'scarf', but word_index 6 of item '007'"),
    ("readings.csv", "knitted,", "knitted", "row 3: word is 'knitted the scarf', but region 2"),
    ("readings.csv", "T,6,,", "T,6,3,", "row 2: exactly one of word_index and region"),
    ("readings.csv", "812.5", "NaN", "row 2: value is 'NaN', not a number"),
    ("readings.csv", "812.5", "-1", "row 2: value is '-1'"),
    (
        "readings.csv",
        "maze,,,F",
        "maze,2,,F",
        "row 4: item is empty, but a reading with a participant requires one",
    ),
    ("readings.csv", "maze,,,F", "maze,,,G", "row 4: sentences.csv has no condition 'G'"),
    ("readings.csv", ",4,,640", ",6,,640", "row 4: no sentence in condition 'F' has region 6"),
    ("readings.csv", "640\n", "640\n\nmaze,,,F,,4,,650\n", "row 6: the same measure"),
    ("effects.csv", "007", "008", "row 2: sentences.csv has no item '008'"),
    ("effects.csv", "item,", "construction,", "row 2: '007' is not a level"),
    ("effects.csv", "10,70", "70,10", "row 2: ci_low 70.0 exceeds ci_high 10.0"),
    ("corpus.csv", "d,1,2", "d,1,3", "row 3: word_index is 3, but an earlier word"),
    ("corpus.csv", "Otters", "Sea otters", "row 2: 'Sea otters' is not one word"),
    ("predictors.csv", "swim.", "swim", "row 2: word is 'swim', but word_index 2"),
]


def replace_text(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def get_read_error(directory):
    with pytest.raises(GardenpathError) as error:
        read_study(directory)
    assert "\n" not in str(error.value)
    return str(error.value)


@pytest.mark.parametrize(
    ("file_name", "old", "new", "expected"), INVALID_EDITS, ids=[case[-1] for case in INVALID_EDITS]
)
def test_validation_error_names_file_and_row(study_directory, file_name, old, new, expected):
    replace_text(study_directory / file_name, old, new)
    message = get_read_error(study_directory)
    assert message.startswith(str(study_directory / file_name))
    assert expected in message


def test_numeric_and_boolean_looking_text_is_not_coerced(study_directory):
    study = read_study(study_directory)
    assert study.settings.language == "no"
    assert study.settings.factors == {"length": ["007", "1.50"], "ambiguity": ["yes", "no"]}
    assert study.settings.analysis.spillover == 1
    keys = study.tables["sentences"].select("item", "condition").rows()
    assert keys == [("007", "T"), ("007", "F"), ("NA", "null")]


@pytest.mark.parametrize("identifier", ["5f8a9c0e77", "447700900123"])
def test_recruitment_id_is_rejected_and_omitted_from_error(study_directory, identifier):
    replace_text(study_directory / "readings.csv", "maze,1,", f"maze,{identifier},")
    message = get_read_error(study_directory)
    assert "row 2: participant is not an integer" in message
    assert identifier not in message


def test_spreadsheet_formatting_does_not_change_tables(study_directory):
    before = read_study(study_directory)
    for path in study_directory.glob("*.csv"):
        header, *rows = csv.reader(io.StringIO(path.read_text()))
        blank = [""] * len(header)
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            lines = [[name.upper() for name in header], blank, *rows, blank]
            csv.writer(file, delimiter=";").writerows([*line, ""] for line in lines)
    (study_directory / "~$sentences.csv").write_text("lock")
    for name, rows in read_study(study_directory).tables.items():
        assert_frame_equal(rows, before.tables[name])


def test_word_comparison_ignores_unicode_normalization_form(study_directory):
    replace_text(study_directory / "sentences.csv", "slipped", "sautéed")
    replace_text(study_directory / "readings.csv", "slipped", unicodedata.normalize("NFD", "sautéed"))
    assert read_study(study_directory).tables["readings"].height == 3


@pytest.mark.parametrize("name", ["reading.csv", "Readings.CSV", "readings.xlsx"])
def test_misnamed_table_is_rejected(study_directory, name):
    (study_directory / "readings.csv").rename(study_directory / name)
    assert f"{name} is not one of a study's tables" in get_read_error(study_directory)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("(1;%T%) >", "row 2: the formula can't be read"),
        ("(5;%T%) > (5;%F%)", "row 2: item '1' has no (5;%T%)"),
    ],
)
def test_prediction_must_parse_and_reference_existing_regions(tmp_path, formula, expected):
    (tmp_path / "study.yaml").write_text("factors: {suite: [s]}")
    (tmp_path / "sentences.csv").write_text("item,condition,sentence,suite\n1,T,a|b,s\n1,F,a|c,s\n")
    (tmp_path / "predictions.csv").write_text(f"suite,formula\ns,{formula}\n")
    assert expected in get_read_error(tmp_path)


def test_every_visible_directory_with_a_visible_file_is_a_study(study_directory):
    (study_directory.parent / ".hidden").mkdir()
    (study_directory.parent / "notes.txt").write_text("not a study")
    assert [study.name for study in read_studies(study_directory.parent)] == ["small"]
    assert read_studies(study_directory.parent / "absent") == []
    (study_directory.parent / "other").mkdir()
    (study_directory.parent / "other/.DS_Store").touch()
    assert [study.name for study in read_studies(study_directory.parent)] == ["small"]
    (study_directory.parent / "other/notes.txt").touch()
    with pytest.raises(GardenpathError, match=r"study\.yaml is missing"):
        read_studies(study_directory.parent)
