"""Loads each checkpoint once per process. Remote code in a model's repository is never executed."""

from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch

from gardenpath.errors import GardenpathError
from gardenpath.models.conventions import resolve_start_token_id
from gardenpath.models.downloads import is_download_complete, record_download
from gardenpath.models.hardware import optimize_layers, select_device
from gardenpath.models.hub import Checkpoint, read_model_file
from gardenpath.models.startup import is_exclusive_process, skip_unused_imports

AUTO_CLASSES = {
    "qa": "AutoModelForQuestionAnswering",
    "causal": "AutoModelForCausalLM",
    "seq2seq": "AutoModelForSeq2SeqLM",
    "masked": "AutoModelForMaskedLM",
    "any": "AutoModel",
}
# The memory of attention is quadratic in the context length, so it is capped.
MAX_CONTEXT_LENGTH = 2048


@dataclass(eq=False)
class Model:
    """A loaded model. `network`, `tokenizer` and `device` are public: user-defined measures read them.

    Attributes:
        name: The Hugging Face id, or the model's directory.
        network: The transformers model, in evaluation mode.
        tokenizer: The transformers tokenizer.
        device: The device that holds the weights.
        context_length: The maximum token count of an input.
        start_token_id: The token that a causal model gets before a text, if any.
        is_small_job: Whether optimizations are skipped, because the input is too small to benefit.
        inference_path: The path that last computed next-token probabilities, for the provenance.
        cache: Values derived from the vocabulary or the weights, with the same lifetime as the model.
    """

    name: str
    network: Any
    tokenizer: Any
    device: torch.device
    context_length: int
    start_token_id: int | None = None
    is_small_job: bool = False
    inference_path: str | None = None
    cache: dict[str, Any] = field(default_factory=dict)


@lru_cache(maxsize=3)
def load_model(checkpoint: Checkpoint) -> Model:
    class_name = AUTO_CLASSES[checkpoint.head]
    model, missing_weights = build_model(checkpoint, class_name, checkpoint.id, checkpoint.commit)
    if not is_download_complete(checkpoint.id, checkpoint.commit):
        record_download(checkpoint.id, checkpoint.commit)
    if missing_weights:
        raise GardenpathError(
            f"model {checkpoint.id} is missing weights that this measure requires: {missing_weights[0]}"
        )
    return model


def build_model(
    checkpoint: Checkpoint, class_name: str, tokenizer_id: str, tokenizer_commit: str
) -> tuple[Model, list[str]]:
    """Load `checkpoint` into the transformers class `class_name`.

    Also return the names of the weights that the checkpoint does not have, which are randomly initialized.
    """
    device = select_device(checkpoint.device)
    # Loading a quantized model requires libraries that `skip_unused_imports` hides.
    skips_imports = is_exclusive_process() and "quantization_config" not in read_model_file(
        checkpoint, "config.json"
    )
    try:
        with skip_unused_imports() if skips_imports else nullcontext():
            tokenizer, network, loading_info = _load_pretrained(
                checkpoint, class_name, tokenizer_id, tokenizer_commit
            )
    except (OSError, ValueError) as error:
        raise GardenpathError(f"cannot load model {checkpoint.id}: {str(error).splitlines()[0]}") from error
    if not tokenizer.is_fast:
        raise GardenpathError(f"model {checkpoint.id} has no tokenizer that reports character offsets")
    network.to(device).eval().requires_grad_(False)
    if not checkpoint.is_small_job:
        optimize_layers(network)
    max_positions = getattr(network.config, "max_position_embeddings", None) or MAX_CONTEXT_LENGTH
    model = Model(
        checkpoint.id,
        network,
        tokenizer,
        device,
        context_length=min(max_positions, tokenizer.model_max_length, MAX_CONTEXT_LENGTH),
        start_token_id=resolve_start_token_id(tokenizer, checkpoint.start_token, checkpoint.id),
        is_small_job=checkpoint.is_small_job,
    )
    return model, sorted(key for key in loading_info["missing_keys"] if "pooler" not in key)


def _load_pretrained(
    checkpoint: Checkpoint, class_name: str, tokenizer_id: str, tokenizer_commit: str
) -> tuple[Any, Any, Any]:
    import huggingface_hub
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    huggingface_hub.utils.enable_progress_bars()
    tokenizer_options = _build_source_options(tokenizer_id, tokenizer_commit)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tokenizer_id, **tokenizer_options)
    with torch.random.fork_rng(devices=[]), _SkipMetaInitialization():
        torch.default_generator.manual_seed(0)
        network, loading_info = getattr(transformers, class_name).from_pretrained(
            checkpoint.id,
            dtype=getattr(torch, checkpoint.precision),
            output_loading_info=True,
            # Otherwise transformers downloads accelerator kernels from the Hub.
            use_kernels=False,
            **_build_source_options(checkpoint.id, checkpoint.commit),
        )
    return tokenizer, network, loading_info


class _SkipMetaInitialization(torch.overrides.TorchFunctionMode):
    """Skips the initialization of meta tensors, which have no storage and are loaded from the checkpoint.

    Initializing them computes nothing, but imports sympy, which is slow.
    """

    def __torch_function__(self, func: Any, types: Any, args: tuple = (), kwargs: dict | None = None) -> Any:
        kwargs = kwargs or {}
        if func.__name__ == "normal_" and (weights := args[0] if args else kwargs["tensor"]).is_meta:
            return weights
        if func is torch.arange and str(kwargs.get("device")) == "meta":
            cpu_kwargs: dict[str, Any] = kwargs | {"device": "cpu"}
            values = func(*args, **cpu_kwargs)
            return torch.empty(values.shape, dtype=values.dtype, device="meta")
        if func is torch.empty_like and args[0].is_meta and kwargs.keys() == {"device"}:
            return torch.empty(args[0].shape, dtype=args[0].dtype, **kwargs)
        return func(*args, **kwargs)


def _build_source_options(model_id: str, commit: str) -> dict[str, Any]:
    options: dict[str, Any] = {"trust_remote_code": False}
    if not Path(model_id).is_dir():
        options |= {"revision": commit, "local_files_only": is_download_complete(model_id, commit)}
    return options
