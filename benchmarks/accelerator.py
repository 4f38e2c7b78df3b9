"""Compares an accelerator's results with the CPU's, and times both: `python -m benchmarks.accelerator`.

The models have real sizes and random weights, and the text is random words, so nothing is downloaded.
"""

import dataclasses
import itertools
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from benchmarks.timing import print_table
from gardenpath.models.causal import predict_sequences
from gardenpath.models.completions import Prefix, complete_prefixes
from gardenpath.models.continuations import SamplingOptions, continue_prefixes
from gardenpath.models.encoding import compute_span_logits, compute_word_vectors
from gardenpath.models.hub import Checkpoint, Precision, find_checkpoint
from gardenpath.models.loading import Model, load_model

HEADER = ["Work", "Processor (s)", "float32 (s)", "Difference", "bfloat16 (s)", "Difference"]
SPECIAL_TOKENS = {"unk_token": "[UNK]", "cls_token": "[CLS]", "sep_token": "[SEP]", "mask_token": "[MASK]"}
WORDS = ["".join(letters) for letters in itertools.product("abcdefghijklmn", repeat=4)][:28_000]

type Task = Callable[[Model], Any]


def main() -> None:
    rng = random.Random(0)
    texts = [rng.choices(WORDS, k=rng.randint(8, 20)) for _ in range(2000)]
    sentences = [" ".join(words) for words in texts]
    sequences = [[rng.randrange(len(WORDS)) for _ in words] for words in texts]

    def compute_log_probabilities(model: Model) -> np.ndarray:
        return np.concatenate([text.log_p_target for text in predict_sequences(model, sequences)]) / np.log(2)

    def compute_start_logits(model: Model) -> np.ndarray:
        span_logits = compute_span_logits(model, sentences[:800], sentences[-800:])
        return np.concatenate([logits.start for logits in span_logits])

    def compute_activations(model: Model) -> list[np.ndarray]:
        return compute_word_vectors(model, texts[:500], [[0, 5]] * 500)

    def sample_masked_endings(model: Model) -> list[list[str]]:
        prefixes = [
            Prefix(tuple(words[:5]), len(words) - 5, index) for index, words in enumerate(texts[:500])
        ]
        return [result.endings for result in complete_prefixes(model, prefixes, 50, "independent", True, 0)]

    def sample_causal_endings(model: Model) -> list[list[str]]:
        prefixes, options = [words[:6] for words in texts[:100]], SamplingOptions(12, 8, 0, False)
        return [result.endings for result in continue_prefixes(model, prefixes, range(100), options)]

    with tempfile.TemporaryDirectory() as directory:
        gpt2 = _save_model(transformers.GPT2LMHeadModel(transformers.GPT2Config()), Path(directory, "gpt2"))
        bert = _save_model(transformers.BertForMaskedLM(transformers.BertConfig()), Path(directory, "bert"))
        qa = _save_model(
            transformers.BertForQuestionAnswering(transformers.BertConfig()), Path(directory, "qa")
        )
        tasks: list[tuple[str, Checkpoint, Task]] = [
            ("surprisal, 2,000 sentences", gpt2, compute_log_probabilities),
            ("answer logits, 800 questions", qa, compute_start_logits),
            ("activations, 500 sentences", bert, compute_activations),
            ("completions, 500 prefixes", bert, sample_masked_endings),
            ("continuations, 100 prefixes", gpt2, sample_causal_endings),
        ]
        print_table(HEADER, ([name, *_compare_devices(task, checkpoint)] for name, checkpoint, task in tasks))


def _compare_devices(task: Task, checkpoint: Checkpoint) -> list[str]:
    seconds, expected = _time_task(task, checkpoint, "cpu", "float32")
    cells = [f"{seconds:.2f}"]
    for precision in ("float32", "bfloat16"):
        seconds, actual = _time_task(task, checkpoint, "auto", precision)
        is_numeric = actual.dtype.kind == "f"
        difference = (
            f"{abs(actual - expected).max():.1g}" if is_numeric else f"{(actual != expected).mean():.2%}"
        )
        cells += [f"{seconds:.2f}", difference]
    return cells


def _time_task(
    task: Task, checkpoint: Checkpoint, device: str, precision: Precision
) -> tuple[float, np.ndarray]:
    """Return the duration in seconds and the result of `task`, after one warm-up run."""
    model = load_model(dataclasses.replace(checkpoint, device=device, precision=precision))
    task(model)
    start = time.perf_counter()
    result = task(model)
    return time.perf_counter() - start, np.array(list(result))


def _save_model(network: Any, directory: Path) -> Checkpoint:
    tokens = [*SPECIAL_TOKENS.values(), ".", *WORDS]
    backend = Tokenizer(
        models.WordPiece({token: index for index, token in enumerate(tokens)}, unk_token="[UNK]")
    )
    backend.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    backend.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer = transformers.TokenizersBackend(tokenizer_object=backend, bos_token="[CLS]", **SPECIAL_TOKENS)
    tokenizer.save_pretrained(directory)
    network.save_pretrained(directory)
    return find_checkpoint(str(directory), "main", ("causal", "masked", "qa"))


if __name__ == "__main__":
    main()
