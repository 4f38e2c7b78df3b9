"""Resolves a model id to a checkpoint and validates its head, without loading the weights."""

import hashlib
import json
import sys
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal, Self

from gardenpath.errors import GardenpathError
from gardenpath.models.conventions import AUTO, find_document_token
from gardenpath.models.corrections import list_corrections, select_active_corrections
from gardenpath.models.downloads import is_download_complete

Head = Literal["qa", "causal", "seq2seq", "masked", "any"]
Precision = Literal["float32", "bfloat16"]

ARCHITECTURE_SUFFIXES: dict[Head, tuple[str, ...]] = {
    "qa": ("ForQuestionAnswering",),
    "causal": ("ForCausalLM", "LMHeadModel"),
    "seq2seq": ("ForConditionalGeneration", "LMHeadModel"),
    "masked": ("ForMaskedLM", "ForPreTraining"),
    "any": ("",),
}
HEAD_DESCRIPTIONS = {
    "qa": "extractive question-answering",
    "causal": "causal",
    "seq2seq": "encoder-decoder",
    "masked": "masked",
}
HIDDEN_SIZE_KEYS = ("hidden_size", "n_embd", "dim", "d_model")
LAYER_COUNT_KEYS = ("num_hidden_layers", "n_layer", "n_layers", "num_layers")


@dataclass(frozen=True)
class Checkpoint:
    """Everything that a process needs to load the same model. Its fields are stored in checkpoints.json."""

    id: str
    commit: str
    head: Head
    # An estimate of the parameter count, used to split a job into shards of similar duration.
    parameters: int
    device: str = "auto"
    precision: Precision = "float32"
    # AUTO is the tokenizer's BOS, or its EOS if it has no BOS.
    start_token: str = AUTO
    has_chat_template: bool = False
    corrections: tuple[str, ...] = ()
    # Whether the input is so small that setting up the optimized code would cost more time than it saves.
    is_small_job: bool = False

    def override_start_token(self, start_token: str) -> Self:
        """Return a copy with `start_token`, unless it is AUTO or the model is not causal."""
        if start_token == AUTO or self.head != "causal":
            return self
        return replace(self, start_token=start_token)

    def list_cache_key_extras(self, uses_chat_template: bool) -> list[str]:
        """Return what a step's results depend on besides the commit and precision. It is usually empty."""
        is_chat = uses_chat_template and self.has_chat_template
        start_token = [] if is_chat or self.start_token == AUTO else [f"start_token {self.start_token}"]
        return start_token + select_active_corrections(self.corrections, self.precision, is_chat)


def find_checkpoint(model_id: str, revision: str, heads: tuple[Head, ...]) -> Checkpoint:
    """Resolve `model_id`, a Hugging Face id or a directory, with the first of `heads` that the model has."""
    if (config_path := Path(model_id) / "config.json").is_file():
        commit = compute_directory_digest(Path(model_id))
    else:
        config_path = _download_config(model_id, revision)
        commit = config_path.parent.name
    config = json.loads(config_path.read_text(encoding="utf-8"))
    architectures = config.get("architectures") or [""]
    # Causal and encoder-decoder architectures share the suffix LMHeadModel.
    excluded_head = "causal" if config.get("is_encoder_decoder") else "seq2seq"
    for head in heads:
        if head != excluded_head and any(
            name.endswith(ARCHITECTURE_SUFFIXES[head]) for name in architectures
        ):
            checkpoint = Checkpoint(model_id, commit, head, _estimate_parameter_count(config))
            return _add_conventions(checkpoint, config) if head == "causal" else checkpoint
    expected_heads = " or ".join(HEAD_DESCRIPTIONS[head] for head in heads)
    raise GardenpathError(
        f"model {model_id} has no {expected_heads} head; "
        f"its architecture is {architectures[0] or 'not specified'}"
    )


@cache
def find_pinned_checkpoint(model_id: str, commit: str) -> Checkpoint | None:
    """Resolve a causal model at `commit`. Return None if it is not cached and the Hub is unreachable."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, try_to_load_from_cache

    try:
        if not try_to_load_from_cache(model_id, "tokenizer_config.json", revision=commit):
            get_hf_file_metadata(hf_hub_url(model_id, "config.json", revision=commit), timeout=5)
        return find_checkpoint(model_id, commit, ("causal",))
    except Exception:
        print(
            f"model {model_id} is unreachable, so its results from 0.1.0 are used without validation",
            file=sys.stderr,
        )
        return None


def compute_directory_digest(directory: Path) -> str:
    """Hash a local model's files. The hash serves as its commit, so retraining invalidates its results."""
    paths = sorted(path.absolute() for path in directory.iterdir() if path.is_file())
    return _hash_files(tuple((path, path.stat().st_size, path.stat().st_ctime_ns) for path in paths))


def read_model_file(checkpoint: Checkpoint, file_name: str) -> str:
    """Return the text of the model's file `file_name`, or an empty string if there is no such file."""
    if Path(checkpoint.id).is_dir():
        local_path = Path(checkpoint.id) / file_name
        return local_path.read_text(encoding="utf-8") if local_path.exists() else ""
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    path = try_to_load_from_cache(checkpoint.id, file_name, revision=checkpoint.commit)
    try:
        if path is None and not is_download_complete(checkpoint.id, checkpoint.commit):
            path = hf_hub_download(checkpoint.id, file_name, revision=checkpoint.commit)
    except errors.EntryNotFoundError as error:
        # Offline, an uncached file is treated as nonexistent, unless the entire tokenizer is uncached.
        if isinstance(error, errors.LocalEntryNotFoundError) and file_name == "tokenizer_config.json":
            raise GardenpathError(f"model {checkpoint.id}: cannot download {file_name}") from error
    return Path(path).read_text(encoding="utf-8") if isinstance(path, str) else ""


@lru_cache(maxsize=16)
def _hash_files(file_stats: tuple[tuple[Path, int, int], ...]) -> str:
    """Hash the files' contents. The size and ctime in `file_stats` only invalidate the cache."""
    digest = hashlib.sha256()
    for path, *_ in file_stats:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:40]


def _add_conventions(checkpoint: Checkpoint, config: dict[str, Any]) -> Checkpoint:
    """Set a causal model's start token, chat template flag and corrections from its files."""

    def read_json(file_name: str) -> dict[str, Any]:
        return json.loads(read_model_file(checkpoint, file_name) or "{}")

    tokenizer_config = read_json("tokenizer_config.json")

    def list_added_tokens() -> list[str]:
        tokens = tokenizer_config.get("added_tokens_decoder", {}).values()
        return [token["content"] for token in tokens or read_json("tokenizer.json").get("added_tokens", [])]

    template = read_model_file(checkpoint, "chat_template.jinja")
    template = template or str(tokenizer_config.get("chat_template") or "")
    return replace(
        checkpoint,
        start_token=find_document_token(tokenizer_config, list_added_tokens) if template else AUTO,
        has_chat_template=bool(template),
        corrections=list_corrections(config, template),
    )


def _estimate_parameter_count(config: dict[str, int]) -> int:
    hidden_size = next((config[key] for key in HIDDEN_SIZE_KEYS if key in config), 768)
    layer_count = next((config[key] for key in LAYER_COUNT_KEYS if key in config), 12)
    return (12 * layer_count * hidden_size + config.get("vocab_size", 0)) * hidden_size


def _download_config(model_id: str, revision: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(model_id, "config.json", revision=revision))
    except Exception as error:
        raise GardenpathError(
            f"model {model_id} at revision {revision} was not found: it is not a directory with a "
            "config.json, and Hugging Face does not have it, requires a login for it, or is unreachable"
        ) from error
