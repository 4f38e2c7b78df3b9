"""A step is a function whose results are stored. Its version invalidates them.

Increment a step's version when it returns different values for the same inputs and settings, whichever code
changed. tests/pipeline/test_step_versions.py fails until you do.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from gardenpath.store.keys import compute_digest
from gardenpath.store.shards import Results, Tables

type Step = Callable[..., Tables]


@dataclass(frozen=True)
class StorageKey:
    """The identifiers that are hashed into the name of a step's result directory.

    They are independent of the names in the code, so a step, its module and its parameters can be renamed.
    Changing an identifier reruns users' models. tests/pipeline/test_storage_keys.py pins them.

    Attributes:
        name: The step's stored name.
        keywords: The stored name of each parameter that may be bound with `functools.partial`.
        first_version_hash: The hash that release 0.1.0 stored in place of version 1, if it had the step.
    """

    name: str
    keywords: Mapping[str, str] = field(default_factory=dict)
    first_version_hash: str | None = None


def step[Function: Step](
    version: int | str,
    storage_key: StorageKey,
    loader: Callable[..., object] | None = None,
    uses_chat_template: bool = False,
) -> Callable[[Function], Function]:
    """Declare a function as a step. The arguments become attributes of the function.

    Args:
        version: A counter, or the hash of a user-defined measure's code.
        storage_key: The identifiers under which the results are stored.
        loader: Replaces the default function that loads the step's model from a checkpoint.
        uses_chat_template: Whether the step wraps its texts in the model's chat template, if there is one,
            and then adds no start token.
    """

    def set_attributes(function: Function) -> Function:
        vars(function).update(
            version=version, storage_key=storage_key, loader=loader, uses_chat_template=uses_chat_template
        )
        return function

    return set_attributes


def unwrap_step(step: Step) -> Any:
    """Return the decorated function of `step`, without its bound arguments."""
    return step.func if isinstance(step, partial) else step


def build_cache_key(step: Step) -> list[object]:
    """Return the bound arguments, stored name and version of `step`, as JSON values.

    The bound arguments are the step's settings, and the results of the earlier steps that it reads.
    """
    function = unwrap_step(step)
    storage_key: StorageKey = function.storage_key
    arguments = {
        storage_key.keywords[name]: value.cache_key if isinstance(value, Results) else repr(value)
        for name, value in (step.keywords if isinstance(step, partial) else {}).items()
    }
    version = function.version
    if version == 1 and storage_key.first_version_hash:
        version = storage_key.first_version_hash
    return [arguments, storage_key.name, version]


def compute_measure_version(steps: Sequence[Any], first_version_hash: str | None) -> str:
    """Return a hash that changes with the version of any of a measure's `steps`.

    While all versions are 1, it is `first_version_hash`, if the measure has one.
    """
    versions = [function.version for function in steps]
    return first_version_hash if first_version_hash and set(versions) == {1} else compute_digest(versions)
