"""The `compute` section of params.yaml: the device, precision and backend that run the models."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, PositiveInt

from gardenpath.models.hub import Precision


class Compute(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    device: str = Field("auto", pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")
    precision: Precision = "float32"
    backend: Literal["local", "ray"] = "local"
    cpus_per_worker: PositiveInt = 1
    gpus_per_worker: NonNegativeFloat = 0
