"""The `analysis:` mapping of study.yaml: how a study's human data are analysed."""

import math
import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from gardenpath.formula import get_formula_response, validate_basic_formula

# No factor or variable may have a name in RESPONSES or VARIABLES.
RESPONSES = ("rt", "log_rt", "regression")
VARIABLES = ("participant", "item", "condition", "word_length", "frequency")
FORMULA_RESPONSES = (*RESPONSES, "residual_rt", "accuracy", "rating", "z_rating")
# The word-level variables that a formula may use in addition to the predictors.
WORD_VARIABLES = ("word_length", "frequency", "word_count", "position")
# The responses whose values at earlier words a formula may use, with a lag suffix.
LAGGABLE_RESPONSES = ("rt", "log_rt")
LAGGED_VARIABLE_PATTERN = re.compile(r"(.+)_lag([1-3])")
MAX_FORMULA_LENGTH = 500


def _validate_formula(formula: str) -> str:
    validate_basic_formula(formula)
    if (response := get_formula_response(formula)) not in (None, *FORMULA_RESPONSES):
        raise ValueError(
            f"the left side of a formula must be one of {', '.join(FORMULA_RESPONSES)}, not {response!r}"
        )
    return formula


def _validate_weights(weights: dict[str, float]) -> dict[str, float]:
    if not any(weights.values()) or not math.isclose(sum(weights.values()), 0, abs_tol=1e-6):
        raise ValueError(f"a contrast's weights must sum to 0 and not all be 0; got {weights}")
    return weights


def _wrap_in_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


# What estimates a linear mixed model's variances. See docs/methods-statistics.md.
type Engine = Literal["auto", "statsmodels", "profiled"]

type OneOrMore[Element] = Annotated[list[Element], BeforeValidator(_wrap_in_list)]
# A formula without a left side applies to every response.
type FormulaText = Annotated[str, Field(max_length=MAX_FORMULA_LENGTH), AfterValidator(_validate_formula)]
type ConditionWeights = Annotated[dict[str, float], AfterValidator(_validate_weights)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)


class ReadingTimeBounds(_Section):
    """Reading times outside these inclusive bounds are excluded."""

    min_rt_ms: float | None = Field(default=None, ge=0)
    max_rt_ms: float | None = Field(default=None, gt=0)

    @model_validator(mode="after")
    def _validate_order(self) -> Self:
        if self.min_rt_ms is not None and self.max_rt_ms is not None and self.min_rt_ms >= self.max_rt_ms:
            raise ValueError(
                f"min_rt_ms must be below max_rt_ms; got {self.min_rt_ms:g} and {self.max_rt_ms:g}"
            )
        return self


class Condition(_Section):
    """A predicate on a variable: its value is in `values`, or in the range from `min` to `max`."""

    values: list[str] = []
    min: float | None = None
    max: float | None = None

    @model_validator(mode="before")
    @classmethod
    def _expand_shorthand(cls, value: Any) -> Any:
        return value if isinstance(value, dict) else {"values": _wrap_in_list(value)}

    @model_validator(mode="after")
    def _validate_values_or_range(self) -> Self:
        if bool(self.values) == (self.min is not None or self.max is not None):
            raise ValueError("give either values, such as [English, Dutch], or a range, such as {min: 18}")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError(f"min must not be above max; got {self.min:g} and {self.max:g}")
        return self


class Exclusions(ReadingTimeBounds):
    """By default, only implausible reading times are excluded: see the view `reading_bounds`."""

    default_bounds: bool = True
    min_accuracy: float | None = Field(default=None, ge=0, le=1)
    by_measure: dict[str, ReadingTimeBounds] = {}
    max_sd: float | None = Field(default=None, ge=1)
    sd_within: OneOrMore[Literal["participant", "item", "condition", "position"]] = ["condition", "position"]
    wrong_answers: bool = False
    participants: OneOrMore[Annotated[int, Field(ge=1, le=10**9)]] = []
    items: OneOrMore[str] = []
    keep_if: dict[str, Condition] = {}
    drop_if: dict[str, Condition] = {}


class Region(_Section):
    """`words` are offsets from the critical word or region. `marked` numbers the bar-delimited regions."""

    words: OneOrMore[Annotated[int, Field(ge=-1000, le=1000)]] = []
    marked: OneOrMore[Annotated[int, Field(ge=1, le=1000)]] = []

    @model_validator(mode="after")
    def _validate_words_or_marked(self) -> Self:
        if bool(self.words) == bool(self.marked):
            raise ValueError("give either words, such as [1, 2] after the critical one, or marked regions")
        return self


class AnalysisPlan(_Section):
    spillover: int = Field(default=2, ge=0, le=5)
    engine: Engine = "auto"
    garden_path: str | None = None
    groups: OneOrMore[str] | None = None
    regions: dict[str, Region] = {}
    exclusions: Exclusions = Exclusions()
    formulas: dict[str, FormulaText] = {}
    transforms: dict[str, OneOrMore[Literal["log", "z", "factor"]]] = {}
    contrasts: dict[str, ConditionWeights] = {}

    @model_validator(mode="after")
    def _validate_regions_and_transforms(self) -> Self:
        for name in self.regions:
            if re.fullmatch(r"span|sentence|position \d+", name):
                raise ValueError(f"regions: the name {name!r} is taken by a built-in analysis region")
        for name, steps in self.transforms.items():
            if "factor" in steps and len(steps) > 1:
                raise ValueError(
                    f"transforms.{name}: factor cannot be combined with other steps; got {steps}"
                )
        return self
