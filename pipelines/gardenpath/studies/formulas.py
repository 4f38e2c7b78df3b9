"""SyntaxGym prediction formulas, such as `(5;%ambiguous%) > (5;%control%)`."""

import functools
import itertools
import operator
from collections.abc import Callable, Mapping
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from gardenpath.errors import GardenpathError

MAX_FORMULA_CHARACTERS = 20_000
MAX_NESTING_DEPTH = 50
EQUALITY_TOLERANCE = 0.001

# As in SyntaxGym, & and | have one precedence and are left-associative.
GRAMMAR = r"""
?expression: operand (LOGICAL operand)*
?operand: comparison | "(" expression ")" | "[" expression "]"
comparison: sum COMPARATIVE sum
?sum: term (ADDITIVE term)*
?term: REGION | NUMBER | negative | "(" sum ")" | "[" sum "]"
negative: "-" NUMBER

REGION.2: /\(\s*([0-9]{1,6}|\*)\s*;\s*%[^%]+%\s*\)/
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
LOGICAL: "&" | "|"
COMPARATIVE: "<" | ">" | "="
ADDITIVE: "+" | "-"
%ignore /\s+/
"""

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "<": operator.lt,
    ">": operator.gt,
    "=": lambda left, right: abs(left - right) <= EQUALITY_TOLERANCE,
    "&": operator.and_,
    "|": operator.or_,
}


@functools.cache
def _create_parser() -> Lark:
    return Lark(GRAMMAR, start="expression", parser="lalr")


@functools.lru_cache(maxsize=256)
def parse_prediction(formula: str) -> Tree[Token]:
    """Parse `formula`, which must be a comparison, or comparisons joined by & and |."""
    if len(formula) > MAX_FORMULA_CHARACTERS:
        raise GardenpathError(
            f"the formula has {len(formula):,} characters and the limit is {MAX_FORMULA_CHARACTERS:,}"
        )
    depths = itertools.accumulate((character in "([") - (character in ")]") for character in formula)
    if (depth := max(depths, default=0)) > MAX_NESTING_DEPTH:
        raise GardenpathError(f"the formula nests brackets {depth} deep and the limit is {MAX_NESTING_DEPTH}")
    try:
        return _create_parser().parse(formula)
    except UnexpectedInput as error:
        position = error.pos_in_stream or 0
        raise GardenpathError(
            f"the formula can't be read at character {position + 1} ({formula[position : position + 20]!r}); "
            "write comparisons such as (5;%ambiguous%) > (5;%control%)"
        ) from None


def list_references(formula: str) -> list[tuple[int | None, str]]:
    """List each (region, condition) that `formula` references. The region is None for `*`."""
    tokens = parse_prediction(formula).scan_values(
        lambda token: isinstance(token, Token) and token.type == "REGION"
    )
    return [_parse_reference(token) for token in tokens]


def evaluate_prediction(formula: str, values: Mapping[tuple[int, str], float]) -> bool:
    """Return whether `formula` holds for one item, whose `values` are keyed by (region, condition)."""
    return bool(_evaluate_node(parse_prediction(formula), values))


def _parse_reference(token: str) -> tuple[int | None, str]:
    region = token[1 : token.index(";")].strip()
    return None if region == "*" else int(region), token.split("%")[1]


def _evaluate_node(node: Tree[Token] | Token, values: Mapping[tuple[int, str], float]) -> float:
    if isinstance(node, Token):
        return float(node) if node.type == "NUMBER" else _resolve_reference(node, values)
    result = _evaluate_node(node.children[0], values)
    if node.data == "negative":
        return -result
    for symbol, operand in zip(node.children[1::2], node.children[2::2], strict=True):
        result = OPERATORS[str(symbol)](result, _evaluate_node(operand, values))
    return result


def _resolve_reference(token: Token, values: Mapping[tuple[int, str], float]) -> float:
    region, condition = _parse_reference(token)
    matches = [
        value
        for (value_region, value_condition), value in values.items()
        if value_condition == condition and region in (None, value_region)
    ]
    if not matches:
        raise GardenpathError(f"the formula references {token}, which the item doesn't have")
    return sum(matches)
