"""The scorecard's verdicts and the papers' computed figures, on synthetic data."""

import polars as pl
import pytest

from comprehension.synthetic_answers import (
    IS_AMBIGUOUS,
    PARAMS,
    create_answers,
    fetch_tuples,
    insert_model_answers,
    insert_study,
    insert_with_constants,
)
from gardenpath.errors import GardenpathError
from gardenpath_analysis.comprehension import scoring
from gardenpath_analysis.comprehension.accuracy_deltas import store_accuracy_deltas
from gardenpath_analysis.papers import published_figures


def write_paper_file(path, figures_yaml):
    path.write_text(f"paper: Synthetic\nfigures: {figures_yaml}")
    return path


@pytest.mark.parametrize(
    ("computed_value", "rule", "expected_verdict", "expected_reason"),
    [
        (0.8, "published: 0.77, tolerance: 0.03", "reproduced", "within 0.03"),
        (0.8, "published: 0.76, tolerance: 0.03, if_differs: Other data.", "differs", "Other data."),
        (0.8, "published: 0.84, tolerance: 0.03", "differs", "not known"),
        (0.8, "published: 5, rule: same_sign", "reproduced", "same sign"),
        (-0.8, "published: 5, rule: same_sign", "differs", ""),
        (0.01, "rule: below, bound: 0.05", "reproduced", "below 0.05"),
        (0.01, "rule: above, bound: 0.05", "differs", ""),
        ("nan", "rule: above, bound: 0.05", "not testable here", ""),
        (
            None,
            "published: 1, tolerance: 1, needs: a model",
            "not testable here",
            "params.yaml and data. It needs a model.",
        ),
        (None, "published: 1, not_testable: Not public.", "not testable here", "Not public."),
    ],
)
def test_verdict_follows_the_rule(db, tmp_path, computed_value, rule, expected_verdict, expected_reason):
    literal = "NULL" if computed_value is None else f"'{computed_value}'"
    db.execute(f"CREATE VIEW paper_figures AS SELECT 'x' figure, {literal}::DOUBLE ours, NULL basis")
    path = write_paper_file(tmp_path / "paper.yaml", f"{{x: {{claim: A claim, {rule}}}}}")
    published_figures.store_paper_files(db, [path])
    ((verdict, reason),) = fetch_tuples(db, "SELECT verdict, reason FROM replication")
    assert verdict == expected_verdict
    assert expected_reason in reason


@pytest.mark.parametrize(
    ("figures_yaml", "expected_message"),
    [
        ("{x: {claim: A, published: 1}}", "figures.x.*rule 'within' requires the field 'tolerance'"),
        ("{x: {claim: A, tolerence: 1}}", "figures.x.tolerence"),
        ("{x: ", "line 2"),
    ],
)
def test_invalid_paper_file_raises_a_one_line_error_with_its_path(
    db, tmp_path, figures_yaml, expected_message
):
    path = write_paper_file(tmp_path / "paper.yaml", figures_yaml)
    with pytest.raises(GardenpathError, match=f"^.*paper.yaml: .*{expected_message}.*$"):
        published_figures.store_paper_files(db, [path])


def test_duplicate_figure_id_raises_an_error(db, tmp_path):
    figures_yaml = "{x: {claim: A, rule: above, bound: 0}}"
    paths = [write_paper_file(tmp_path / name, figures_yaml) for name in ("a.yaml", "b.yaml")]
    with pytest.raises(GardenpathError, match=r"b\.yaml: figures\.x: duplicate figure id; 'Synthetic'"):
        published_figures.store_paper_files(db, paths)


def test_every_figure_is_untestable_in_an_empty_database(db):
    published_figures.store_published_figures(db, PARAMS)
    assert fetch_tuples(db, "SELECT DISTINCT ours, verdict FROM replication") == [(None, "not testable here")]


def test_reason_states_that_a_figure_uses_published_answers(db):
    questions = insert_study(db, item_count=3, study="irwin2023")
    for model, is_correct in [
        ("deepset/roberta-large-squad2", True),
        ("deepset/roberta-base-squad2", pl.col("condition") != "GP-A"),
    ]:
        insert_with_constants(db, "published_answers", create_answers(questions, is_correct), model=model)
    scoring.store_answer_scores(db, PARAMS)
    store_accuracy_deltas(db, PARAMS)
    published_figures.store_published_figures(db, PARAMS)
    computed = dict(
        fetch_tuples(db, "SELECT figure, ours FROM replication WHERE reason LIKE '%authors released%'")
    )
    assert (computed["irwin_mean_roberta_base"], computed["irwin_gain_size_roberta"]) == (0.75, 0.25)
    gains = fetch_tuples(db, "SELECT comparison, delta, published_squad_gain FROM irwin2023_model_gains")
    assert gains == [("size_roberta", 0.25, 0.053)]


def test_table_1_assigns_a_miscoded_question_by_corrected_and_released_codes(db):
    questions = insert_study(db, item_count=2, study="irwin2023")
    insert_model_answers(db, create_answers(questions, ~IS_AMBIGUOUS))
    db.execute("UPDATE questions SET published_condition = 'LC-A-AM' WHERE question_id = 4")
    scoring.store_answer_scores(db, PARAMS)
    assert fetch_tuples(
        db,
        """SELECT codes, n_responses, accuracy FROM irwin2023_table1
        WHERE scoring = 'strict' AND condition = 'LC-A' ORDER BY codes""",
    ) == [("corrected", 2, 0), ("released", 3, 1 / 3)]
