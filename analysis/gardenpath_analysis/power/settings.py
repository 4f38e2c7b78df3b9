"""The validated arguments of a power analysis. `gardenpath.power` documents them."""

from typing import Annotated

from pydantic import BaseModel, Field, NonNegativeInt


class PowerSettings(BaseModel, frozen=True):
    study: str
    participants: list[Annotated[int, Field(ge=4, le=10_000)]] = Field(min_length=1, max_length=20)
    effect: float | None = Field(ge=-10_000, le=10_000)
    items: int | None = Field(ge=4, le=500)
    contrast: str | None
    place: str
    measure: str | None
    variances_from: str | None
    simulations: int = Field(ge=10, le=20_000)
    seed: NonNegativeInt
