"""Answer logits from an encoder-decoder model. One decoder step gives the logit of every answer."""

from collections.abc import Sequence

import numpy as np
import torch

from gardenpath.errors import GardenpathError
from gardenpath.models.alignment import validate_token_count
from gardenpath.models.batching import build_padded_inputs, run_batched
from gardenpath.models.loading import Model


def compute_answer_logits(
    model: Model, prompts: Sequence[str], answers: Sequence[Sequence[str]]
) -> np.ndarray:
    """Return one row per prompt and one column per answer.

    Each of `answers` is a list of spellings. Its probability is summed over those that are a single token.
    """
    answer_ids = [_encode_single_tokens(model, spellings) for spellings in answers]
    decoder_prefix = _build_decoder_prefix(model)
    sequences = model.tokenizer(list(prompts), split_special_tokens=True)["input_ids"]
    for ids, prompt in zip(sequences, prompts, strict=True):
        validate_token_count(model, len(ids), prompt)

    def process_batch(batch: list[list[int]]) -> list[list[float]]:
        decoder_ids = torch.tensor([decoder_prefix] * len(batch), device=model.device)
        inputs = build_padded_inputs(batch, model.device)
        logits = model.network(**inputs, decoder_input_ids=decoder_ids, use_cache=False).logits[:, -1].float()
        return torch.stack([logits[:, ids].logsumexp(1) for ids in answer_ids], 1).tolist()

    return np.array(run_batched(process_batch, sequences, list(map(len, sequences)), model.device))


def _encode_single_tokens(model: Model, spellings: Sequence[str]) -> list[int]:
    sequences = model.tokenizer(list(spellings), add_special_tokens=False)["input_ids"]
    token_ids = {ids[0] for ids in sequences if len(ids) == 1} - {model.tokenizer.unk_token_id}
    if not token_ids:
        raise GardenpathError(f"model {model.name} has no single token for {' or '.join(spellings)}")
    return sorted(token_ids)


def _build_decoder_prefix(model: Model) -> list[int]:
    """Return the decoder's start token, followed by any special token that starts every text, as in BART."""
    target = model.tokenizer(text_target="a", return_special_tokens_mask=True)
    labels = torch.tensor([target["input_ids"]])
    decoder_ids = model.network.prepare_decoder_input_ids_from_labels(labels=labels)[0].tolist()
    return decoder_ids[: target["special_tokens_mask"].index(0) + 1]
