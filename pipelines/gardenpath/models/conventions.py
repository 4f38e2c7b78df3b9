"""The tokens that surround a text in a causal model's input: a start token, or the chat template."""

import re
from collections.abc import Callable
from datetime import date
from typing import Any

from gardenpath.errors import GardenpathError

# Special values of the `start_token` setting.
AUTO, NONE = "auto", "none"
# Document separators of pretraining, in order of preference. A model without a BOS was trained with only EOS.
DOCUMENT_TOKENS = (
    *("<|endoftext|>", "<|end_of_text|>", "</s>", "<eos>"),
    *("<|startoftext|>", "<|begin_of_text|>", "<s>", "<bos>"),
)
REASONING_PATTERN = re.compile("think|reasoning")
# The default date in Llama's chat templates.
CHAT_DATE = date(2024, 7, 26)
# Templates get the date from strftime_now, which transformers does not let us replace. This macro shadows it.
FIXED_DATE_MACRO = (
    "{% macro strftime_now(format) %}{{ format"
    + "".join(f" | replace('%{code}', '{CHAT_DATE:%{code}}')" for code in "YymdBbAaHMS")
    + " }}{% endmacro %}"
)
PROMPT_PLACEHOLDER, ANSWER_PLACEHOLDER = "<prompt>", "<reply>"


def find_document_token(tokenizer_config: dict[str, Any], list_added_tokens: Callable[[], list[str]]) -> str:
    """Return the token that separated documents in pretraining.

    The result is AUTO, meaning the BOS or EOS, unless chat tuning has made those the turn delimiters.
    """
    default_token = tokenizer_config.get("bos_token") or tokenizer_config.get("eos_token")
    if isinstance(default_token, dict):
        default_token = default_token["content"]
    if default_token is None or default_token in DOCUMENT_TOKENS or tokenizer_config.get("add_bos_token"):
        return AUTO
    added_tokens = list_added_tokens()
    return next((token for token in DOCUMENT_TOKENS if token in added_tokens), AUTO)


def resolve_start_token_id(tokenizer: Any, start_token: str, model_id: str) -> int | None:
    if start_token == NONE:
        return None
    if start_token == AUTO:
        return tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
    ids = tokenizer.encode(start_token, add_special_tokens=False)
    if len(ids) != 1:
        raise GardenpathError(
            f"start_token: {start_token!r} is {len(ids)} tokens of {model_id}; "
            f"expected {AUTO}, {NONE} or a single token"
        )
    return ids[0]


def render_chat_affixes(tokenizer: Any) -> tuple[str, str]:
    """Return the text before a user's message, and the text between the message and the answer."""
    template = tokenizer.get_chat_template()

    def render_chat(*contents: str) -> str:
        turns = zip(("user", "assistant"), contents, strict=False)
        return tokenizer.apply_chat_template(
            [{"role": role, "content": content} for role, content in turns],
            tokenize=False,
            add_generation_prompt=len(contents) == 1,
            enable_thinking=False,
            chat_template=FIXED_DATE_MACRO + template if "strftime_now" in template else template,
        )

    chat = render_chat(PROMPT_PLACEHOLDER)
    if REASONING_PATTERN.search(template):
        # Some templates ignore enable_thinking and open a thinking block. A completed turn has it closed.
        before_answer = render_chat(PROMPT_PLACEHOLDER, ANSWER_PLACEHOLDER).partition(ANSWER_PLACEHOLDER)[0]
        if before_answer.strip() != chat.strip():
            chat = before_answer
    prefix, _, suffix = chat.partition(PROMPT_PLACEHOLDER)
    return prefix, suffix
