"""All reading times and answers here are synthetic."""

from itertools import product

import polars as pl
import pytest

ITEMS = """item,condition,sentence,critical_region,question,answer
1,amb,While Ann knitted|the scarf|slipped.,3,Did Ann knit the scarf?,No
1,unamb,"While Ann knitted,|the scarf|slipped.",3,Did Ann knit the scarf?,No
"""
TRIAL_HEADER = "subject,item,condition,word number,word,RT\n"
VALUE_COLUMNS = ("participant", "item", "condition", "word_index", "region", "value")


def test_participants_are_numbered_across_files_and_after_stored_participants(importer):
    importer(
        ITEMS,
        TRIAL_HEADER + "zed,1,amb,3,knitted,400\n007,1,Unamb,3,knitted%2C,410\n7,1,amb,4,the,420\n",
        "participant,item,condition,response\n7,1,amb,yes\nzed,1,amb,no\n",
    )
    assert importer.get_rows("readings", *VALUE_COLUMNS) == [
        (1, "1", "amb", 3, None, 400),
        (2, "1", "unamb", 3, None, 410),
        (3, "1", "amb", 4, None, 420),
    ]
    assert importer.get_rows("answers", "participant", "answer") == [(3, "Yes"), (1, "No")]
    importer(TRIAL_HEADER + "yan,1,amb,3,knitted,555\n")
    assert importer.get_rows("readings", "participant", "value")[-1] == (4, 555)
    assert not any(b"zed" in content for content in importer.read_stored_files().values() if content)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("item;condition;region;mean RT\n1;amb;3;412,5", [(None, "1", "amb", None, 3, 412.5)]),
        ("item,condition,region,rt\n1.0,amb,3.0,400\nTotal,,3,400", [(None, "1", "amb", None, 3, 400)]),
        ("condition,region,ms\namb,R3,412.333", [(None, None, "amb", None, 3, 412.333)]),
        (
            "condition,Region 1,Region 2\nunamb,900,1100",
            [(None, None, "unamb", None, n, v) for n, v in [(1, 900), (2, 1100)]],
        ),
        ("ambiguity,region,rt\nUnambiguous,2,650 ms", [(None, None, "unamb", None, 2, 650)]),
        ('item,condition,region,rt\n1,amb,1,"1,234.5"', [(None, "1", "amb", None, 1, 1234.5)]),
        (
            TRIAL_HEADER + "a,1,amb,0,While,300\na,1,amb,1,Ann,310",
            [(1, "1", "amb", n, None, v) for n, v in [(1, 300), (2, 310)]],
        ),
        (TRIAL_HEADER + "a,1,amb,2,the scarf,700", [(1, "1", "amb", None, 2, 700)]),
        (TRIAL_HEADER + "a,1,unamb,3,knitted,700", [(1, "1", "unamb", 3, None, 700)]),
    ],
)
def test_number_and_position_notations_are_parsed(importer, table, expected):
    importer(ITEMS, table, **({"columns": {"value": "ms"}} if ",ms\n" in table else {}))
    assert importer.get_rows("readings", *VALUE_COLUMNS) == expected


def test_ambiguous_decimal_separator_requires_option(importer):
    importer(ITEMS)
    table = "condition;region;rt\namb;1;812\namb;2;1.234\n"
    importer.assert_rejects("row 3: '1.234' may have a decimal separator or a thousands separator", table)
    importer(table, decimal=",")
    assert importer.get_rows("readings", "value") == [(812,), (1234,)]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (
            TRIAL_HEADER + "a,1,amb,1,While,300\na,1,amb,2,knitted,300",
            "row 3: 'knitted' was read, but word 2 .* is 'Ann'",
        ),
        (TRIAL_HEADER + "a,1,amb,3,knitted%2C,300", "row 2: 'knitted%2C' was read"),
        (TRIAL_HEADER + "a,1,amb,9,,300", "row 2: item 1 in condition amb has no word 9"),
        (TRIAL_HEADER + "a,1,amb,0,,300", "positions are ambiguous; .*--count-from"),
        (TRIAL_HEADER + "a,2,amb,1,While,300", "row 2: the study has no unique sentence for item '2'"),
        (TRIAL_HEADER + "a,1,amb,1,While,fast", "row 2: 'fast' is not a number"),
        (TRIAL_HEADER + "a,1,amb,1,While,0.31", "row 2: .*seconds or logs"),
        (TRIAL_HEADER + "a,1,amb,1,While,-35", "row 2: .*residuals"),
        (TRIAL_HEADER + "a,1,amb,1,While,300\n,1,amb,2,Ann,300", "row 3: the participant is empty"),
        (TRIAL_HEADER + "a,1,amb,1,While,300\na,1,amb,1,While,350", "row 3: the same .* as row 2"),
        (
            "who,item,condition,region,rt\na,1,amb,1,300\nb,1,amb,1,350",
            "row 3: the same .* as row 2, but a different who, rt",
        ),
        ("subject,item,condition,rt\na,1,amb,300", "--column region=NAME"),
        ("subject,item,condition,region,latency\na,1,amb,1,300", "--column value=NAME"),
        (
            "condition,region,rt\nother,1,300",
            r"row 2: 'other' is not one of the study's conditions \(amb, unamb\)",
        ),
        ("subject,item,condition,region,regressions\na,1,amb,1,2", "row 2: .*not 0 or 1"),
    ],
)
def test_invalid_data_leave_study_unchanged(importer, table, message):
    importer(ITEMS)
    importer.assert_rejects(message, table)


def test_one_invalid_file_aborts_import(importer):
    importer.assert_rejects("file2.csv, row 2", ITEMS, TRIAL_HEADER + "a,1,amb,1,Whilst,300")
    assert not importer.data_directory.exists()


@pytest.mark.parametrize(
    "table",
    [
        "subject,item,condition,region,measure,value\n"
        "a,1,amb,2,FFD,0\na,1,amb,2,regression path,.\na,1,amb,2,Regression,0\n"
        "a,1,amb,3,FFD,210\na,1,amb,3,regression path,640\na,1,amb,3,Regression,TRUE\n",
        "subject,item,condition,region,first fixation,go-past,regressions\n"
        "a,1,amb,2,0,NA,0\na,1,amb,3,210,640,1\n",
    ],
)
def test_eye_tracking_skips_are_null_and_no_regression_is_zero(importer, table):
    importer(ITEMS, table)
    assert importer.get_rows("readings", "region", "measure", "value") == [
        (2, "first_fixation", None),
        (2, "go_past", None),
        (2, "regressions", 0),
        (3, "first_fixation", 210),
        (3, "go_past", 640),
        (3, "regressions", 1),
    ]


def test_score_on_each_reading_gives_one_answer_per_trial(importer):
    importer(
        ITEMS,
        "subject,item,condition,region,rt,correct\na,1,amb,1,500,0\na,1,amb,2,600,0\nb,1,amb,1,450,NA\n",
    )
    assert importer.get_rows("answers", "participant", "question", "answer", "recorded_correct") == [
        (1, "Did Ann knit the scarf?", None, False)
    ]


@pytest.mark.parametrize(
    ("correct", "expected"),
    [(("No", "No"), [None, None]), (("no", "yes"), [False, True]), (("0.75", "1"), [None, None])],
)
def test_correct_column_is_distinguished_from_key_and_accuracy(importer, correct, expected):
    importer(ITEMS, "subject,item,condition,response,correct\na,1,amb,Yes,{}\nb,1,amb,No,{}".format(*correct))
    assert importer.study.tables["answers"]["recorded_correct"].to_list() == expected


def test_overwriting_means_requires_replace(importer):
    importer(ITEMS, "condition,region,rt\namb,3,500\n")
    importer.assert_rejects("row 2: .*--replace", "condition,region,rt\namb,3,510\n")
    importer("condition,region,rt\namb,3,510\nunamb,3,400\n", replace=True)
    assert importer.get_rows("readings", "condition", "value") == [("amb", 510), ("unamb", 400)]


def test_reimported_answers_match_stored_participants(importer):
    answers = "subject,item,condition,answer\na,1,amb,Yes\nb,1,amb,Yes\n"
    importer(ITEMS, answers)
    importer(answers + "c,1,amb,Yes\n")
    assert importer.get_rows("answers", "participant") == [(1,), (2,), (3,)]


def test_user_predictors_are_stored(importer):
    scores = "item,condition,sentence,word_index,word,My Cost\n"
    scores += "1,amb,While Ann knitted the scarf slipped.,6,slipped.,-1.5\n"
    importer(ITEMS)
    importer.assert_rejects("--predictor NAME", scores)
    importer(scores, predictors=["my cost"])
    importer("predictor,item,condition,word_index,value\ncloze,1,unamb,2,0.25\ncloze,1,unamb,3,NA\n")
    assert importer.get_rows("predictors", "predictor", "condition", "word_index", "value") == [
        ("my_cost", "amb", 6, -1.5),
        ("cloze", "unamb", 2, 0.25),
    ]


def test_condition_means_are_added_to_public_study(importer, public_sources, monkeypatch):
    from gardenpath.studies.fetch import fetch_studies

    monkeypatch.setenv("GARDENPATH_SOURCES", str(public_sources))
    assert not fetch_studies(["sturt1999"], importer.data_directory)
    (importer.data_directory / "sturt1999").rename(importer.data_directory / "mine")
    cells = product(("NPS", "NP/Z"), ("Ambiguous", "Unambiguous"))
    rows = [
        f"{construction},{ambiguity},{n}01,{n}02,{n}03,{n}04\n"
        for n, (construction, ambiguity) in enumerate(cells, 1)
    ]
    study = importer("structure,ambiguity,R1,R2,R3,R4\n" + "".join(rows))
    levels = study.tables["sentences"].select("condition", "construction", "ambiguity").unique()
    means = study.tables["readings"].join(levels, on="condition")
    assert means.height == 16
    assert means.filter(construction="NP/Z", ambiguity="ambiguous", region=3)["value"].to_list() == [303]


def test_real_trials_import_without_item_file(importer, public_sources):
    (path,) = public_sources.glob("Data-Sci-2021/*/Data_Samples/*.csv")
    study = importer(path, critical_region=3)
    assert study.settings.factors.keys() == {"construction", "ambiguity"}
    actual = study.tables["readings"].join(study.tables["sentences"], on=["item", "condition"])
    expected = pl.read_csv(path, infer_schema=False).select("Complement_type", "Ambiguity", "region", "RT")
    assert sorted(actual.select("construction", "ambiguity", "region", "value").rows()) == sorted(
        (construction, ambiguity, int(region), float(rt))
        for construction, ambiguity, region, rt in expected.rows()
    )
