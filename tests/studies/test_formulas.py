import operator
import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gardenpath.errors import GardenpathError
from gardenpath.studies.formulas import MAX_NESTING_DEPTH, evaluate_prediction, parse_prediction

VALUES = {(1, "no-obj"): 3.0, (2, "no-obj"): 5.0, (1, "b"): 4.0, (2, "b"): 0.5}
REFERENCE_VALUES = {f"({region};%{condition}%)": value for (region, condition), value in VALUES.items()}
REFERENCE_VALUES["(*;%no-obj%)"] = 8.0
ADDITIVE_OPERATORS = {"+": operator.add, "-": operator.sub}
COMPARISON_OPERATORS = {"<": operator.lt, ">": operator.gt, "=": operator.eq}
LOGICAL_OPERATORS = {"&": min, "|": max}


def combine_operands(operands, operators, brackets):
    """Return a strategy for (formula, value) that applies one of `operators` to two of `operands`."""

    def apply_operator(left, right, symbol, template):
        return template.format(f"{left[0]} {symbol} {right[0]}"), operators[symbol](left[1], right[1])

    return st.builds(
        apply_operator, operands, operands, st.sampled_from(list(operators)), st.sampled_from(brackets)
    )


def generate_formulas(brackets, max_leaves):
    """Return a strategy for (formula, value). The value is correct if `brackets` always adds brackets."""
    atoms = st.sampled_from([*REFERENCE_VALUES.items(), ("2", 2.0), ("-1.5", -1.5)])
    sums = st.recursive(
        atoms,
        lambda operands: combine_operands(operands, ADDITIVE_OPERATORS, brackets),
        max_leaves=max_leaves,
    )
    return st.recursive(
        combine_operands(sums, COMPARISON_OPERATORS, brackets),
        lambda operands: combine_operands(operands, LOGICAL_OPERATORS, brackets),
        max_leaves=max_leaves,
    )


# The oracle shares no code with the parser: it splits a list of tokens at its last unbracketed operator.
TOKEN_PATTERN = re.compile(r"\([\d*];%[\w-]+%\)|\d+(?:\.\d+)?|\S")


def split_at_last_operator(tokens, operators):
    """Return (left, symbol, right) for the last binary operator outside brackets, or None."""
    depth = 0
    for index in range(len(tokens) - 1, 0, -1):
        depth += (tokens[index] in (")", "]")) - (tokens[index] in ("(", "["))
        is_unary = tokens[index - 1] in ADDITIVE_OPERATORS and tokens[index] == "-"
        if depth == 0 and tokens[index] in operators and not is_unary:
            return tokens[:index], tokens[index], tokens[index + 1 :]
    return None


def strip_brackets(tokens):
    match tokens:
        case ["(", *inner_tokens, ")"] | ["[", *inner_tokens, "]"]:
            return inner_tokens
    raise SyntaxError(tokens)


def evaluate_sum(tokens):
    match tokens:
        case [reference] if reference in REFERENCE_VALUES:
            return REFERENCE_VALUES[reference]
        case [number] | ["-", number] if number[0].isdigit():
            return float("".join(tokens))
    if split := split_at_last_operator(tokens, ADDITIVE_OPERATORS):
        left, symbol, right = split
        return ADDITIVE_OPERATORS[symbol](evaluate_sum(left), evaluate_sum(right))
    return evaluate_sum(strip_brackets(tokens))


def evaluate_expression(tokens):
    """Return the truth value of `tokens`, or raise SyntaxError if they are not a prediction."""
    if split := split_at_last_operator(tokens, LOGICAL_OPERATORS):
        left, symbol, right = split
        return LOGICAL_OPERATORS[symbol](evaluate_expression(left), evaluate_expression(right))
    if split := split_at_last_operator(tokens, COMPARISON_OPERATORS):
        left, symbol, right = split
        return COMPARISON_OPERATORS[symbol](evaluate_sum(left), evaluate_sum(right))
    return evaluate_expression(strip_brackets(tokens))


FRAGMENTS = st.sampled_from([*"()[]+-<>=&|;%* 1", "(1;%b%)", "1>2"])


@st.composite
def mutate_formula(draw):
    """Draw a valid formula, and insert, delete or replace up to two of its tokens."""
    formula, _ = draw(generate_formulas(brackets=("{}", "({})", "[{}]"), max_leaves=3))
    tokens = TOKEN_PATTERN.findall(formula)
    for _ in range(draw(st.integers(0, 2))):
        start = draw(st.integers(0, len(tokens)))
        tokens[start : start + draw(st.integers(0, 1))] = draw(st.lists(FRAGMENTS, max_size=1))
    return " ".join(tokens)


@settings(max_examples=150)
@given(generate_formulas(brackets=("({})", "[ {} ]"), max_leaves=5))
def test_bracketed_formula_evaluates_to_constructed_value(case):
    formula, expected = case
    assert evaluate_prediction(formula, VALUES) is expected


@settings(max_examples=400)
@given(mutate_formula() | st.lists(FRAGMENTS, max_size=8).map("".join))
@example("(1;%b%) - -1 > 2 | 1 > 2")
@example("(1;%b%) - -1")
def test_acceptance_and_value_match_independent_evaluator(formula):
    try:
        expected = evaluate_expression(TOKEN_PATTERN.findall(formula))
    except SyntaxError:
        with pytest.raises(GardenpathError, match="formula"):
            evaluate_prediction(formula, VALUES)
    else:
        assert evaluate_prediction(formula, VALUES) is expected


@pytest.mark.parametrize(
    ("formula", "expected"),
    [("5 - 2 - 1 = 2", True), ("1 = 1.0009", True), ("1 = 1.002", False), ("1 < 2 | 1 < 2 & 2 < 1", False)],
)
def test_operators_are_left_associative_and_equality_has_tolerance(formula, expected):
    assert evaluate_prediction(formula, {}) is expected


@pytest.mark.parametrize("formula", ["", "1 + 1", "[1 < 2)", "1 < 2 < 3", "len('a') > 0", "(1 < 2) + 1 > 0"])
def test_invalid_syntax_is_rejected(formula):
    with pytest.raises(GardenpathError, match="can't be read"):
        parse_prediction(formula)


def test_nesting_depth_and_length_are_limited():
    assert evaluate_prediction("[" * MAX_NESTING_DEPTH + "1 < 2" + "]" * MAX_NESTING_DEPTH, {})
    assert evaluate_prediction("1+" * 3000 + "1 = 3001", {})
    with pytest.raises(GardenpathError, match="nests brackets 51 deep"):
        parse_prediction("[" * (MAX_NESTING_DEPTH + 1) + "1 < 2" + "]" * (MAX_NESTING_DEPTH + 1))
    with pytest.raises(GardenpathError, match="has 40,005 characters"):
        parse_prediction("1+" * 20_000 + "1 > 0")


def test_reference_to_missing_region_is_rejected():
    with pytest.raises(GardenpathError, match="doesn't have"):
        evaluate_prediction("(3;%b%) > 0", VALUES)
