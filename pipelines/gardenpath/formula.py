"""Parses and formats model formulas in lme4's syntax. A formula is never evaluated as code.

Terms and their labels are those of R's `terms(formula, keep.order = TRUE)`, and `sort_terms` gives R's
default order. `gardenpath add` validates plans with this module, so it imports only the standard library.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, NoReturn

# The variables of a main effect or an interaction, in the order of its label.
type Term = tuple[str, ...]

# n crossed variables expand to 2**n - 1 terms.
MAX_TERM_COUNT = 1024
MAX_NESTING_DEPTH = 50

# \w omits the vowel signs of scripts such as Devanagari.
_NAME_CHARACTERS = r"\w\u0300-\u1dff"
_TOKEN = re.compile(
    rf"""(?P<name>`(?:[^`\\]|\\.)+`|(?:[^\W\d]|\.(?=[{_NAME_CHARACTERS}.]))[{_NAME_CHARACTERS}.]*)
    |(?P<number>[0-9]+)
    |(?P<operator>\|\||[-~+*:^/|()])
    |(?P<invalid>\S)""",
    re.VERBOSE | re.DOTALL,
)
_BASIC_NAME = rf"[^\W\d][{_NAME_CHARACTERS}]*"
_BASIC_TERM = rf"(?:[01]|{_BASIC_NAME}(?:\s*[*:]\s*{_BASIC_NAME})*)"
_BASIC_RANDOM_TERM = rf"\(\s*{_BASIC_TERM}(?:\s*\+\s*{_BASIC_TERM})*\s*\|\|?\s*{_BASIC_NAME}\s*\)"
_BASIC_FORMULA = re.compile(
    rf"(?:\s*\w+\s*~)?\s*{_BASIC_TERM}(?:\s*\+\s*(?:{_BASIC_TERM}|{_BASIC_RANDOM_TERM}))*\s*"
)


class FormulaError(ValueError):
    """A formula has invalid or unsupported syntax."""


@dataclass(frozen=True)
class RandomTerm:
    """The random effects `(terms | grouping)`. Several `grouping` variables form one joint factor."""

    terms: tuple[Term, ...]
    grouping: Term
    has_intercept: bool = True
    is_correlated: bool = True

    def __str__(self) -> str:
        effects = " + ".join(["1" if self.has_intercept else "0", *map(format_term, self.terms)])
        return f"({effects} {'|' if self.is_correlated else '||'} {format_term(self.grouping)})"


@dataclass(frozen=True)
class Formula:
    """An expanded formula. `terms` holds the fixed effects other than the intercept."""

    response: str
    terms: tuple[Term, ...]
    has_intercept: bool = True
    random_terms: tuple[RandomTerm, ...] = ()

    @property
    def fixed_variables(self) -> set[str]:
        return {name for term in self.terms for name in term}

    @property
    def slope_variables(self) -> set[str]:
        return {name for random_term in self.random_terms for term in random_term.terms for name in term}

    @property
    def grouping_variables(self) -> set[str]:
        return {name for random_term in self.random_terms for name in random_term.grouping}

    @property
    def variables(self) -> set[str]:
        return {self.response} | self.fixed_variables | self.slope_variables | self.grouping_variables

    def __str__(self) -> str:
        fixed_effects = [*([] if self.has_intercept else ["0"]), *map(format_term, self.terms)] or ["1"]
        right_side = " + ".join([*fixed_effects, *map(str, self.random_terms)])
        return f"{quote_variable(self.response)} ~ {right_side}"


def parse_formula(text: str) -> Formula:
    """Expand `text` into its terms, in the order in which they are written.

    The operators are `+`, `-`, `*`, `:` and `^`, in R's order of precedence, with parentheses and random
    effects. `/` nests grouping factors. Any other syntax raises `FormulaError`.
    """
    return _Parser(text).parse_formula()


def sort_terms(formula: Formula) -> Formula:
    """Order the terms of `formula` as R does by default: main effects, then interactions by degree."""
    random_terms = tuple(
        replace(random_term, terms=tuple(sorted(random_term.terms, key=len)))
        for random_term in formula.random_terms
    )
    return replace(formula, terms=tuple(sorted(formula.terms, key=len)), random_terms=random_terms)


def validate_basic_formula(text: str) -> None:
    """Raise `FormulaError` unless `text` uses only `+`, `*`, `:` and random effects, as a plan must.

    The response is optional.
    """
    if not _BASIC_FORMULA.fullmatch(text):
        raise FormulaError(
            f"invalid formula {text!r}: write names joined by + * or :, then random effects, "
            "as in rt ~ a * b + (1 + a | item)"
        )
    parse_formula(f"response ~ {get_formula_terms(text)}")


def get_formula_response(text: str) -> str | None:
    """Return the left side of a basic formula, or None if it has none."""
    return text.rpartition("~")[0].strip() or None


def get_formula_terms(text: str) -> str:
    """Return the right side of a basic formula."""
    return text.rpartition("~")[2].strip()


def list_formula_variables(text: str) -> list[str]:
    """Return the variables on the right side of a basic formula, in order of first appearance."""
    tokens = _tokenize_formula(get_formula_terms(text))
    return list(dict.fromkeys(_unquote_variable(token.text) for token in tokens if token.kind == "name"))


def rename_variables(text: str, new_names: Mapping[str, str]) -> str:
    """Replace each variable of the formula `text` that is a key of `new_names`, and change nothing else."""

    def rename_token(match: re.Match[str]) -> str:
        name = _unquote_variable(match[0])
        return quote_variable(new_names[name]) if match["name"] and name in new_names else match[0]

    return _TOKEN.sub(rename_token, text)


def format_term(term: Term) -> str:
    return ":".join(map(quote_variable, term))


def quote_variable(name: str) -> str:
    """Enclose `name` in backticks unless it is an identifier of letters, digits, `_` and `.`."""
    if name != "." and re.fullmatch(r"[\w.]+", name) and (name[0].isalpha() or name[0] in "_."):
        return name
    escaped_name = re.sub(r"[`\\]", r"\\\g<0>", name)
    return f"`{escaped_name}`"


def _unquote_variable(text: str) -> str:
    return re.sub(r"(?s)\\(.)", r"\1", text[1:-1]) if text.startswith("`") else text


class _Token(NamedTuple):
    kind: str  # "name", "number", "invalid", "end", or the operator itself
    text: str
    offset: int


def _tokenize_formula(text: str) -> list[_Token]:
    tokens = [
        _Token(match["operator"] or str(match.lastgroup), match[0], match.start())
        for match in _TOKEN.finditer(text)
    ]
    return [*tokens, _Token("end", "", len(text))]


type _TermSets = list[frozenset[str]]


class _Parser:
    """A recursive-descent parser, with one method for each level of precedence."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = _tokenize_formula(text)
        self.index = 0
        self.depth = 0
        self.random_terms: list[RandomTerm] = []

    @property
    def token(self) -> _Token:
        return self.tokens[self.index]

    def parse_formula(self) -> Formula:
        response = self._parse_name("the response's column name")
        self._expect_token("~", "'~'")
        terms, has_intercept = self._parse_effects()
        self._expect_token("end", "one of the operators + - * : ^")
        return Formula(response, terms, has_intercept, tuple(self.random_terms))

    def _parse_effects(self) -> tuple[tuple[Term, ...], bool]:
        """Parse the fixed effects or those of one random term. Return the terms, and `has_intercept`."""
        self._accept_token("+")
        term_sets: _TermSets = []
        has_intercept, is_added = True, True
        names: list[str] = []
        while True:
            if self.token.kind in ("number", "-"):
                has_intercept = self._parse_intercept() == is_added
            elif is_added and self.depth == 0 and self._is_at_random_term():
                self._parse_random_term()
            else:
                start = self.index
                term_sets = self._combine_terms(term_sets, self._parse_product(), is_added)
                names += [token.text for token in self.tokens[start : self.index] if token.kind == "name"]
            if not (operator := self._accept_token("+", "-")):
                break
            is_added = operator == "+"
        # R orders the variables of a label by their first appearance, even in a term that is removed.
        variables = list(dict.fromkeys(map(_unquote_variable, names)))
        return tuple(tuple(sorted(term_set, key=variables.index)) for term_set in term_sets), has_intercept

    def _parse_intercept(self) -> bool:
        """Return whether the constant stands for an intercept: true for 1, and false for 0 and -1."""
        is_negated = bool(self._accept_token("-"))
        if self.token.text not in ("0", "1"):
            self._raise_unexpected_token("0 or 1")
        return (self._expect_token("number", "0 or 1") == "1") != is_negated

    def _is_at_random_term(self) -> bool:
        """Return whether the current token opens parentheses that directly contain a bar."""
        depth = 0
        for token in self.tokens[self.index :]:
            depth += {"(": 1, ")": -1}.get(token.kind, 0)
            if depth <= 0:
                break
            if depth == 1 and token.kind in ("|", "||"):
                return True
        return False

    def _parse_random_term(self) -> None:
        self._open_parenthesis()
        terms, has_intercept = self._parse_effects()
        if not terms and not has_intercept:
            self._raise_error("a random term has neither an intercept nor a slope")
        is_correlated = not self._accept_token("||")
        if is_correlated:
            self._expect_token("|", "'|' or '||'")
        self.random_terms += [
            RandomTerm(terms, grouping, has_intercept, is_correlated) for grouping in self._parse_groupings()
        ]
        self._close_parenthesis()

    def _parse_groupings(self) -> list[Term]:
        """Parse grouping factors. `a:b` is one joint factor, and `a/b` is both `a` and `a:b`."""
        names, groupings = [], []
        while True:
            names.append(self._parse_name("a grouping factor's column name"))
            if not self._accept_token(":"):
                groupings.append(tuple(dict.fromkeys(names)))
                if not self._accept_token("/"):
                    return list(dict.fromkeys(groupings))

    def _parse_sum(self) -> _TermSets:
        term_sets = self._parse_product()
        while operator := self._accept_token("+", "-"):
            term_sets = self._combine_terms(term_sets, self._parse_product(), is_added=operator == "+")
        return term_sets

    def _parse_product(self) -> _TermSets:
        left = self._parse_interaction()
        while self._accept_token("*"):
            right = self._parse_interaction()
            left = self._deduplicate_terms([*left, *right, *self._interact_terms(left, right)])
        return left

    def _parse_interaction(self) -> _TermSets:
        term_sets = self._parse_power()
        while self._accept_token(":"):
            term_sets = self._interact_terms(term_sets, self._parse_power())
        return term_sets

    def _parse_power(self) -> _TermSets:
        base = term_sets = self._parse_operand()
        if self._accept_token("^"):
            if not re.fullmatch(r"[2-9]", self.token.text):
                self._raise_unexpected_token("an exponent from 2 to 9")
            for _ in range(int(self._expect_token("number", "an exponent")) - 1):
                term_sets = self._interact_terms(base, term_sets)
        return term_sets

    def _parse_operand(self) -> _TermSets:
        if self.token.kind != "(":
            return [frozenset([self._parse_name("a column name")])]
        if self._is_at_random_term():
            self._raise_error("a random term can only be added to the fixed effects, with +")
        self._open_parenthesis()
        term_sets = self._parse_sum()
        if not term_sets:
            self._raise_error("every term inside a pair of parentheses is removed")
        self._close_parenthesis()
        return term_sets

    def _parse_name(self, description: str) -> str:
        name = _unquote_variable(self._expect_token("name", description))
        if self.token.kind == "(":
            self._raise_error(
                f"function calls such as {name}() are not supported; add the values as a column"
            )
        return name

    def _combine_terms(self, left: _TermSets, right: _TermSets, is_added: bool) -> _TermSets:
        if is_added:
            return self._deduplicate_terms([*left, *right])
        return [term_set for term_set in left if term_set not in right]

    def _interact_terms(self, left: _TermSets, right: _TermSets) -> _TermSets:
        return self._deduplicate_terms(first | second for first in left for second in right)

    def _deduplicate_terms(self, term_sets: Iterable[frozenset[str]]) -> _TermSets:
        unique_terms: dict[frozenset[str], None] = {}
        for term_set in term_sets:
            unique_terms[term_set] = None
            if len(unique_terms) > MAX_TERM_COUNT:
                self._raise_error(f"it expands to more than {MAX_TERM_COUNT} terms")
        return list(unique_terms)

    def _open_parenthesis(self) -> None:
        self._expect_token("(", "'('")
        self.depth += 1
        if self.depth > MAX_NESTING_DEPTH:
            self._raise_error(f"parentheses are nested more than {MAX_NESTING_DEPTH} deep")

    def _close_parenthesis(self) -> None:
        self._expect_token(")", "')'")
        self.depth -= 1

    def _accept_token(self, *kinds: str) -> str | None:
        """Consume the current token and return its text, if it is of one of `kinds`."""
        if self.token.kind not in kinds:
            return None
        self.index += 1
        return self.tokens[self.index - 1].text

    def _expect_token(self, kind: str, description: str) -> str:
        if (text := self._accept_token(kind)) is None:
            self._raise_unexpected_token(description)
        return text

    def _raise_unexpected_token(self, description: str) -> NoReturn:
        actual = "the end of the formula" if self.token.kind == "end" else repr(self.token.text)
        self._raise_error(f"expected {description} at character {self.token.offset + 1}, got {actual}")

    def _raise_error(self, reason: str) -> NoReturn:
        raise FormulaError(f"invalid formula {self.text!r}: {reason}")
