"""Compares the formula parser with R's `terms()`, and tests its errors."""

import subprocess
import sys

import numpy as np
import polars as pl
import pytest

from gardenpath.formula import (
    FormulaError,
    format_term,
    list_formula_variables,
    parse_formula,
    quote_variable,
    rename_variables,
    sort_terms,
    validate_basic_formula,
)

RIGHT_SIDES = [
    "a * b:c", "a:b * c", "a:b * c:d", "a * b:c * d", "a * b * c * d", "a * b + c", "a:b + b:a",
    "b:a + a", "a + b + b:a", "c:b + a * b", "a:a", "a * a", "a * a:b", "a:b * a", "(a + b) * c",
    "a * (b + c)", "(a + b):(c + d)", "(a + b) * (a + c)", "((a))", "(a + b + c)^2", "(a + b + c + d)^3",
    "(a:b + c + d)^2", "a^2", "a:(b + c)^2", "a * b - a", "a * b * c - c:a:b", "a - b + c:b",
    "a - a + b * a", "a * b - (a + b)", "(a * b - a):c", "1", "0", "-1", "0 + a", "a - 1", "-1 + a",
    "a + -1", "a + 0 + 1", "a - 0", "1 + a - 1", "+a", "a.b * c_1", "`a b` * c", "`a`:b + a",
    "`a+b`:`c:d`",
]  # fmt: skip


def generate_right_sides(count):
    rng, right_sides = np.random.RandomState(0), set()
    while len(right_sides) < count:
        right_sides.add(generate_expression(rng, depth=0))
    return sorted(right_sides)


def generate_expression(rng, depth):
    """Return a random expression. Only the outermost level subtracts, so that no operand is empty."""
    operands = [
        f"({generate_expression(rng, depth + 1)}){rng.choice(['', '', '^2'])}"
        if depth < 1 and rng.rand() < 0.25
        else rng.choice(list("abcde"))
        for _ in range(rng.randint(2, 5))
    ]
    operators = [" + ", " * ", ":"] if depth else [" + ", " * ", " * ", ":", ":", " - "]
    return operands[0] + "".join(rng.choice(operators) + operand for operand in operands[1:])


@pytest.mark.parametrize("source", ["examples", "random"])
def test_terms_match_r(evaluate_in_r, source):
    right_sides = RIGHT_SIDES if source == "examples" else generate_right_sides(100)
    formulas = [f"y ~ {right_side}" for right_side in right_sides]
    expected = evaluate_in_r(
        pl.DataFrame({"formula": formulas}),
        """join_labels <- function(...) paste(labels(terms(...)), collapse = " + ")
        sapply(as.character(rows$formula), simplify = FALSE, function(text) list(
            join_labels(as.formula(text)), join_labels(as.formula(text), keep.order = TRUE),
            attr(terms(as.formula(text)), "intercept") == 1))""",
    )
    actual = {}
    for text in formulas:
        formula = parse_formula(text)
        labels = [" + ".join(map(format_term, terms)) for terms in (sort_terms(formula).terms, formula.terms)]
        actual[text] = [*labels, formula.has_intercept]
    assert actual == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("y ~ a * b:c + (a * b:c || g)", "y ~ a + b:c + a:b:c + (1 + a + b:c + a:b:c || g)"),
        ("y ~ (1 + b | g) + a * b", "y ~ a + b + a:b + (1 + b | g)"),
        ("y ~ a * b + (b * a - 1 | g)", "y ~ a + b + a:b + (0 + b + a + b:a | g)"),
        ("y ~ a * b + c + (c:(a + b) | g:h)", "y ~ a + b + a:b + c + (1 + c:a + c:b | g:h)"),
        ("y~(1|g/h)", "y ~ 1 + (1 | g) + (1 | g:h)"),
        ("y ~ 0 + a +\n (0 + a | g)", "y ~ 0 + a + (0 + a | g)"),
        ("y ~ größe * वाक्य", "y ~ größe + `वाक्य` + größe:`वाक्य`"),
    ],
)
def test_formula_is_formatted_with_expanded_terms(text, expected):
    assert str(parse_formula(text)) == expected
    assert parse_formula(expected) == parse_formula(text)


def test_random_slopes_are_sorted_by_degree():
    assert str(sort_terms(parse_formula("y ~ (a * b + c | g)"))) == "y ~ 1 + (1 + a + b + c + a:b | g)"


@pytest.mark.parametrize(
    "name", ["a", ".a", ".", "a b", "2nd", "a`b", "a\\", "a:b", "a\nb", "y ~ x", "x²", "²"]
)
def test_quoted_variable_round_trips(name):
    assert parse_formula(f"y ~ {quote_variable(name)}").terms == ((name,),)


def test_variables_are_listed_in_order_of_appearance():
    assert list_formula_variables("rt ~ b * a + (1 + b | item)") == ["b", "a", "item"]


def test_renaming_replaces_only_complete_names():
    new_names = {"a": "column.1", "a b": "column.2", "1": "column.3"}
    renamed = rename_variables("y ~ a:ab + (1 + `a b` + `1` || a)", new_names)
    assert renamed == "y ~ column.1:ab + (1 + column.2 + column.3 || column.1)"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected the response's column name at character 1, got the end"),
        ("a + b", "expected '~' at character 3, got '+'"),
        ("y ~ a b", "at character 7, got 'b'"),
        ("y ~ a + + b", "expected a column name at character 9"),
        ("y ~ a / b", "got '/'"),
        ("y ~ .", "got '.'"),
        ("y ~ `a", "got '`'"),
        ("y ~ 2", "expected 0 or 1"),
        ("y ~ a:1", "expected a column name"),
        ("y ~ a^1", "expected an exponent"),
        ("log(y) ~ a", "function calls such as log()"),
        ("y ~ (a + b", "expected ')'"),
        ("y ~ (a - a) * b", "is removed"),
        ("y ~ (1 | )", "expected a grouping factor"),
        ("y ~ (0 | g)", "neither an intercept nor a slope"),
        ("y ~ a * (1 | g)", "can only be added"),
        ("y ~ a - (1 | g)", "can only be added"),
        ("y ~ (1 + (1 | h) | g)", "can only be added"),
        pytest.param("y ~ " + "(" * 500 + "a" + ")" * 500, "nested more than 50 deep", id="nesting"),
    ],
)
def test_invalid_formula_is_rejected(text, message):
    with pytest.raises(FormulaError) as error:
        parse_formula(text)
    assert message in str(error.value)


def test_plan_formula_with_exponentially_many_terms_is_rejected():
    with pytest.raises(FormulaError, match="more than 1024 terms"):
        validate_basic_formula(" * ".join(f"x{index}" for index in range(60)))


def test_module_imports_no_numeric_library():
    code = "import sys, gardenpath.formula; assert not {'numpy', 'polars', 'pandas'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
