"""Identifies the models for which release 0.1.0 computed incorrect values.

Incrementing a step's version would rerun every model. A correction is added to the cache keys of only the
models whose values it changes, so their results are recomputed and all others stay valid.
"""

from typing import Any

from gardenpath.models.conventions import REASONING_PATTERN

# The size limit of a prefix tree in release 0.1.0.
RELEASED_MAX_TREE_NODES = 256
# These support the fast path in any precision, so the lenient bfloat16 check in 0.1.0 did not affect them.
FAST_PATH_ARCHITECTURES = ("gpt2", "gpt_neo", "gpt_neox", "llama", "mistral", "opt", "qwen2", "qwen3")


def list_corrections(config: dict[str, Any], chat_template: str) -> tuple[str, ...]:
    """Return the names of the corrections that can affect a model with this `config` and `chat_template`."""
    window_size = config.get("window_size")
    corrections = []
    if "strftime_now" in chat_template or REASONING_PATTERN.search(chat_template):
        corrections.append("chat_template")
    if isinstance(window_size, int) and window_size < RELEASED_MAX_TREE_NODES:
        corrections.append("local_window")
    if config.get("model_type") not in FAST_PATH_ARCHITECTURES:
        corrections.append("bfloat16_path")
    return tuple(corrections)


def select_active_corrections(corrections: tuple[str, ...], precision: str, is_chat: bool) -> list[str]:
    """Return the `corrections` that change the values of a step that runs with `precision` and `is_chat`."""
    is_active = {"chat_template": is_chat, "bfloat16_path": precision == "bfloat16"}
    return [name for name in corrections if is_active.get(name, True)]
