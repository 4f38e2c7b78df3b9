"""Tables of items in each layout. The sentences are synthetic, except those of the SAP benchmark."""

import csv
import json

import pytest

from gardenpath.errors import GardenpathError
from gardenpath.importing import add
from simulated_readers import build_example_items

LONG_TABLE = """Item No.,Cond,Stimulus
007,unambiguous,"While Ann knitted, the scarf *slipped* down."
007,ambiguous,While Ann knitted the  scarf *slipped* down.
NA,filler,Otters swim and/or float.
"""
MISSPELT_LEVEL = build_example_items(3)
MISSPELT_LEVEL[4]["ambiguity"] = "ambigous"
MARK_COLUMNS = ("item", "condition", "sentence", "critical_word", "critical_region")


def test_long_table_with_asterisks_gives_design_and_marks(importer):
    study = importer(LONG_TABLE)
    assert importer.get_rows("sentences", *MARK_COLUMNS, "kind") == [
        ("007", "unambiguous", "While Ann knitted, the scarf slipped down.", 6, None, "experimental"),
        ("007", "ambiguous", "While Ann knitted the scarf slipped down.", 6, None, "experimental"),
        ("NA", "filler", "Otters swim and/or float.", None, None, "filler"),
    ]
    assert study.settings.factors == {"ambiguity": ["ambiguous", "unambiguous"]}
    assert study.settings.contrast == "ambiguity"
    assert study.settings.measures == ["surprisal", "signalling_fraction", "commitment", "reanalysis"]
    assert "While Ann knitted the scarf [slipped] down." in str(importer.summary)


def test_critical_word_is_never_inferred(importer):
    study = importer(LONG_TABLE.replace("*", ""))
    assert set(importer.get_rows("sentences", "critical_word", "critical_region")) == {(None, None)}
    assert study.settings.measures == ["surprisal"]
    assert "no critical word" in importer.summary.warnings[0]


@pytest.mark.parametrize(
    ("table", "options", "expected"),
    [
        ("sentence,critical word\nThe old man the boats.,man", {}, ("The old man the boats.", 3, None)),
        ("sentence,Critical Word\nThe old man the boats.,4.0", {}, ("The old man the boats.", 4, None)),
        ("sentence\nThe old man the boats.", {"critical_word": -1}, ("The old man the boats.", 5, None)),
        ("sentence\nThe old *man the* boats.", {}, ("The old|man the|boats.", None, 2)),
        ("sentence\nThe old | *man* | the boats.", {}, ("The old|man|the boats.", None, 2)),
        ("sentence\nThe old man the *boats*.", {}, ("The old man the boats.", 5, None)),
        ("sentence\n*The old man boats.", {}, ("*The old man boats.", None, None)),
        (
            "sentence\nThe old/man/boats.",
            {"region_mark": "/", "critical_region": 2},
            ("The old|man|boats.", None, 2),
        ),
        ("R1,R2,R10,R3\nThe old,,boats.,man", {"critical_region": "R3"}, ("The old||man|boats.", None, 3)),
        (
            "start,critical,end\nThe old,man,boats.",
            {"regions": ["start", "critical", "end"]},
            ("The old|man|boats.", None, 2),
        ),
        (
            "Satz,Ziel\nDer Hund bellt.,3",
            {"columns": {"sentence": "satz", "critical_word": "Ziel"}},
            ("Der Hund bellt.", 3, None),
        ),
    ],
)
def test_region_and_critical_mark_notations_are_parsed(importer, table, options, expected):
    importer(table, **options)
    assert importer.get_rows("sentences", *MARK_COLUMNS[2:]) == [expected]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ("sentence,critical_word\nThe old man the boats.,the", {}, "row 2: .*occurs 2 times"),
        ("sentence,critical_word\nOtters swim.,3", {}, "row 2: .*words 1 to 2"),
        ("sentence,critical_word\nOtters swim.,0", {}, "row 2: .*words 1 to 2"),
        ("sentence\nOtters *swim*.\n\nSeals dive.", {}, "row 4: no critical word"),
        ("sentence\nThe old/man/the boats.", {}, "row 2: .*--region-mark /"),
        ("item,condition,sentence\n1,a,Otters swim.\n1,b,", {}, "row 3: item '1' has no sentence"),
        (
            "item,condition,sentence\n1,a,Otters swim.\n1,a,Seals dive.",
            {},
            "row 3: item 1 in condition a has two sentences: 'Seals dive.', and in row 2, 'Otters swim.'",
        ),
        ("item,condition,sentence\n1,a,Otters swim.\n1,,Seals dive.", {}, "row 3: the condition is empty"),
        ("condition,sentence\na,Otters swim.\nb,Seals dive.", {}, "--column item=NAME"),
        ("item,words\n1,Otters swim.", {}, "--column sentence=NAME"),
        ("sentence\n" + "a" * 1001, {}, r"file1.csv, row 2: a word is over"),
        ("sentence,critical_word\nOtters *swim*.,1", {}, "row 2: the asterisks mark a different position"),
        (MISSPELT_LEVEL, {}, "row 6: ambiguity is 'ambigous', unlike in the other rows"),
        (LONG_TABLE, {"columns": {"item": "Set"}}, "no file has a column 'Set'"),
        (LONG_TABLE, {"columns": {"thing": "Cond"}}, "the role must be one of"),
        (LONG_TABLE, {"contrast": "length"}, "the factors are ambiguity"),
        (LONG_TABLE, {"factors": ["a", "b"]}, "don't have 2 parts"),
    ],
)
def test_invalid_items_are_rejected_with_location(importer, table, options, message):
    importer.assert_rejects(message, table, **options)


@pytest.mark.parametrize("name", ["../escape", "a b", "$(date)", "", ".hidden"])
def test_invalid_study_name_is_rejected(importer, name):
    with pytest.raises(GardenpathError, match="can't name a study"):
        add([importer.write_file(LONG_TABLE)], name, importer.data_directory)


def build_crossed_items(*columns):
    return [
        {key: row[key] for key in ("item", "sentence", "critical_word", *columns)}
        for row in build_example_items(4)
    ]


@pytest.mark.parametrize(
    "columns", [["condition"], ["construction", "ambiguity"], ["condition", "ambiguity"]]
)
def test_factors_come_from_columns_or_from_the_names_of_conditions(importer, columns):
    rows = [row | {"list": n % 4 + 1, "notes": "ok"} for n, row in enumerate(build_crossed_items(*columns))]
    study = importer(rows)
    assert study.settings.factors == {
        "construction": ["NP/S", "NP/Z"],
        "ambiguity": ["ambiguous", "unambiguous"],
    }
    expected = [(row["construction"], row["ambiguity"]) for row in build_example_items(4)]
    assert importer.get_rows("sentences", "construction", "ambiguity") == expected
    assert study.settings.contrast == "ambiguity"


def test_factor_and_contrast_options_name_condition_parts(importer):
    table = "item,condition,sentence\n" + "".join(
        f"1,{number}-{verb},The key to the {noun} {verb} lost.\n"
        for number, noun in [("sg", "cabinet"), ("pl", "cabinets")]
        for verb in ["was", "were"]
    )
    study = importer(table, factors=["attractor", "verb"], contrast="verb=were,was", critical_word=6)
    assert study.settings.factors == {"attractor": ["sg", "pl"], "verb": ["were", "was"]}
    assert study.settings.contrast == "verb"


def test_between_item_factor_is_reported_and_can_be_selected(importer):
    table = "item,condition,Frequency,sentence\n" + "".join(
        f"{item},{condition},{'high' if item < 3 else 'low'},Sentence {item} is {condition}.\n"
        for item in range(1, 5)
        for condition in ["filled_gap", "control"]
    )
    importer(table)
    assert "not taken as factors (see --factor): Frequency" in str(importer.summary)
    (importer.data_directory / "mine").rename(importer.data_directory / "first")
    study = importer(table, factors=["frequency"])
    assert study.settings.factors == {
        "frequency_level": ["high", "low"],
        "version": ["filled_gap", "control"],
    }
    assert study.settings.contrast == "version"


def test_merged_item_cells_context_and_questions_are_parsed(importer):
    study = importer(
        "item,condition,context,sentence,question 1,answer 1,question 2,answer 2\n"
        "1,a,It was cold.,While Ann knitted the scarf *slipped*.,Did it?,y,What slipped?,the scarf|scarf\n"
        ",b,NA,Ann said the scarf *slipped*.,Did Ann slip?,NO,,\n"
    )
    assert importer.get_rows("sentences", "item", "context") == [("1", "It was cold."), ("1", None)]
    assert importer.get_rows("questions", "condition", "answers", "kind") == [
        ("a", "Yes", "yes_no"),
        ("a", "the scarf|scarf", "span"),
        ("b", "No", "yes_no"),
    ]
    assert {"qa", "yes_no"} <= set(study.settings.measures)


def test_questions_by_item_apply_to_every_condition(importer):
    importer(LONG_TABLE, "item,question,correct answer\n007,Did Ann knit the scarf?,No\n")
    assert importer.get_rows("questions", "condition", "answers") == [
        ("unambiguous", "No"),
        ("ambiguous", "No"),
    ]
    importer.assert_rejects("row 2: the study has no item '7'", "item,question,answer\n7,Who?,Ann\n")


def test_filler_in_wide_table_has_one_sentence(importer):
    importer(
        "item,type,ambiguous,unambiguous\n"
        "1,target,Tom heard the dog *barked*.,Tom heard that the dog *barked*.\n"
        "2,filler,Otters swim.,\n"
    )
    assert importer.get_rows("sentences", "item", "condition", "critical_word") == [
        ("1", "ambiguous", 5),
        ("1", "unambiguous", 6),
        ("2", "filler", None),
    ]


def test_reimport_neither_duplicates_nor_overwrites(importer):
    importer(LONG_TABLE)
    settings = importer.data_directory / "mine" / "study.yaml"
    settings.write_text("# my note\n" + settings.read_text().replace("- reanalysis\n", ""))
    before = importer.read_stored_files()
    importer(LONG_TABLE)
    assert importer.read_stored_files() == before
    importer.assert_rejects("row 2: .*--replace", LONG_TABLE.replace("scarf", "sock"))
    importer(LONG_TABLE.replace("scarf", "sock"), replace=True)
    assert ["sock" in text for (text,) in importer.get_rows("sentences", "sentence")] == [True, True, False]
    study = importer(LONG_TABLE.replace("007", "8").replace("Ann", "Bo"))
    assert study.tables["sentences"].height == 5
    assert "reanalysis" not in study.settings.measures
    importer.assert_rejects(
        "add them as another study", "item,condition,sentence\n9,x,Go *on*.\n9,y,Go *off*.\n"
    )


def format_suite(formula="(2;%no-comma%) > (2;%comma%)"):
    def build_condition(name, *texts):
        regions = [{"region_number": n, "content": text} for n, text in enumerate(texts, 1)]
        return {"condition_name": name, "regions": regions}

    conditions = [
        build_condition("no-comma", " As he ate", "fell ", ""),
        build_condition("comma", "As he ate ,", "fell", ""),
    ]
    items = [{"item_number": 1, "conditions": conditions}]
    return json.dumps({"meta": {"name": "eat"}, "predictions": [{"formula": formula}], "items": items})


def test_syntaxgym_suite_is_validated_and_stored(importer, tmp_path):
    path = tmp_path / "suite.json"
    for text, message in [
        (format_suite("(2;%absent%) > 1"), "item 1: has no"),
        (format_suite("(2;%comma%) >"), "prediction 1: the formula can't be read"),
        (format_suite().replace('"regions"', '"parts"'), r"items\[0\].conditions\[0\].regions"),
        ("[" * 100_000, "Invalid JSON"),
    ]:
        path.write_text(text)
        importer.assert_rejects(message, path)
    path.write_text(format_suite().replace('"eat"', '" eat "'))
    importer(path)
    assert importer.get_rows("sentences", *MARK_COLUMNS, "suite") == [
        ("eat-1", "no-comma", "As he ate|fell|", None, 2, "eat"),
        ("eat-1", "comma", "As he ate ,|fell|", None, 2, "eat"),
    ]
    assert importer.get_rows("predictions", "suite", "formula") == [("eat", "(2;%no-comma%) > (2;%comma%)")]


def test_sap_workbook_agrees_with_its_authors_long_table(importer, public_sources):
    sap = public_sources / "caplabnyu" / "sapbenchmark"
    importer(sap / "Items for all subsets.xlsx", sheets=["NPSNPZMVRR", "Fillers"])
    with (sap / "Surprisals" / "data" / "items_ClassicGP.pivot.csv").open() as file:
        expected = {
            (
                row["item"],
                row["condition"].split("_")[0],
                row["ambiguity"],
                int(row["disambPosition_0idx"]) + 1,
            )
            for row in csv.DictReader(file)
        }
    actual = importer.get_rows("sentences", "item", "construction", "ambiguity", "critical_word")
    assert {
        (item, name.replace("/", ""), ambiguity, word) for item, name, ambiguity, word in actual if name
    } == expected
    assert importer.get_rows("sentences", "kind").count(("filler",)) == 40
    (warning,) = [line for line in importer.summary.warnings if line.startswith("item")]
    assert warning.startswith("item 14: NPZ") and "'political'" in warning
