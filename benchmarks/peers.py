"""Computes the same measures with the tools that researchers use without gardenpath, configured for speed.

Each `set_up_*` function loads its models, and returns the function to time.
"""

import time
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl
import torch
import transformers

BATCH_SIZES = (8, 16, 32, 64)

type Task = Callable[[], list]


def set_up_minicons(model_id: str, sentences: list[str], tune_batch_size: bool) -> Task:
    from minicons import scorer

    peer = scorer.IncrementalLMScorer(model_id, "cpu")

    def sum_surprisals(texts: list[str], batch_size: int) -> list[float]:
        sorted_texts = sorted(texts, key=lambda text: len(peer.tokenizer.encode(text)))
        totals: dict[str, float] = {}
        for start in range(0, len(texts), batch_size):
            batch = sorted_texts[start : start + batch_size]
            scores = peer.token_score(batch, surprisal=True, base_two=True, bos_token=True)
            for text, token_scores in zip(batch, scores, strict=True):
                totals[text] = sum(bits for _, bits in token_scores)
        return [totals[text] for text in texts]

    batch_size = (
        _find_fastest_batch_size(lambda size: sum_surprisals(sentences[:64], size)) if tune_batch_size else 16
    )
    return lambda: sum_surprisals(sentences, batch_size)


def set_up_wordsprobability(texts: list[str], compared_word_count: int) -> Task:
    from wordsprobability import main
    from wordsprobability.models import bow_lm

    bow_lm.EnglishGpt2Small.model_name = "openai-community/gpt2"
    # The library would otherwise reload the model on each call.
    model = main.get_model("gpt2-small")
    main.get_model = lambda _: model

    def compute_surprisals() -> list[float]:
        nats = main.get_surprisal_per_word("\n".join(texts), "gpt2-small")["surprisal"]
        return (nats.groupby("text_id").head(compared_word_count) / np.log(2)).tolist()

    return compute_surprisals


def set_up_qa_pipeline(model_id: str, rows: pl.DataFrame, tune_batch_size: bool) -> Task:
    create_pipeline: Any = transformers.pipeline
    pipeline = create_pipeline("question-answering", model=model_id, device="cpu")

    def answer_questions(rows: pl.DataFrame, batch_size: int) -> list[str]:
        outputs = pipeline(
            question=rows["question"].to_list(), context=rows["sentence"].to_list(), batch_size=batch_size
        )
        return [output["answer"].strip(".") for output in outputs]

    batch_size = (
        _find_fastest_batch_size(lambda size: answer_questions(rows[:64], size)) if tune_batch_size else 32
    )
    return lambda: answer_questions(rows, batch_size)


def set_up_scikit_learn_probes(model_id: str, words: pl.DataFrame, seeds: range) -> Task:
    """Use the same words, splits and fits as gardenpath, with scikit-learn's L-BFGS for each fit."""
    import joblib
    from sklearn.linear_model import LogisticRegression
    from threadpoolctl import threadpool_limits

    from gardenpath.measures.probes import ROLES, build_probe_tasks

    tokenizer = transformers.AutoTokenizer.from_pretrained(model_id)
    network = transformers.AutoModel.from_pretrained(model_id)
    texts = words.group_by("document", "corpus_sentence", maintain_order=True).agg("word")["word"].to_list()

    def compute_word_vectors() -> np.ndarray:
        vectors = {}
        order = sorted(range(len(texts)), key=lambda index: len(tokenizer.encode(" ".join(texts[index]))))
        for batch_start in range(0, len(order), 16):
            batch = order[batch_start : batch_start + 16]
            encoded = tokenizer(
                [texts[index] for index in batch], is_split_into_words=True, padding=True, return_tensors="pt"
            )
            with torch.inference_mode():
                layers = torch.stack(network(**encoded, output_hidden_states=True).hidden_states, 1).numpy()
            for row, index in enumerate(batch):
                spans = [encoded.word_to_tokens(row, word) or (0, 1) for word in range(len(texts[index]))]
                vectors[index] = [layers[row, :, start:end].mean(1) for start, end in spans]
        return np.stack([vector for index in range(len(texts)) for vector in vectors[index]], 1)

    def evaluate_probe(
        features: np.ndarray, targets: np.ndarray, train: np.ndarray, test: np.ndarray
    ) -> float:
        probe = LogisticRegression(alpha=0.01 * train.sum(), max_iter=1000)
        return probe.fit(features[train], targets[train]).score(features[test], targets[test])

    def compute_accuracies() -> list[float]:
        fits, layers = [], compute_word_vectors()
        for role in ROLES:
            is_in_set = words[f"in_{role}_set"].to_numpy()
            labels = words[role].to_numpy()[is_in_set]
            tasks = build_probe_tasks(words.filter(is_in_set), role, seeds)
            for features in layers[:, is_in_set]:
                for task in tasks:
                    train, test, inner_train, validation = task.split
                    fits += [
                        (features, labels, train, test),
                        (features, task.control_labels, train, test),
                        (features, labels, inner_train, validation),
                    ]
        # One thread per fit is over ten times as fast here as scikit-learn's default of threads within a fit.
        with threadpool_limits(1):
            calls = (joblib.delayed(evaluate_probe)(*fit) for fit in fits)
            return joblib.Parallel(-1, prefer="threads")(calls)[::3]

    return compute_accuracies


def set_up_signalling_fraction(
    model_id: str, parser: str, sentences: list[str], sample_count: int, use_pipe: bool
) -> Task:
    """Use batched BERT, and spaCy with only its parser. gardenpath's sampler makes the results comparable."""
    import zlib

    from spacy.tokens import Doc

    from gardenpath.models.parsers import load_pipeline
    from gardenpath.models.sampling import sample_from_distribution

    tokenizer = transformers.AutoTokenizer.from_pretrained(model_id)
    network = transformers.AutoModelForMaskedLM.from_pretrained(model_id)
    vocabulary = tokenizer.convert_ids_to_tokens(list(range(len(tokenizer))))
    penalty = torch.tensor([0.0 if token.isalpha() else -torch.inf for token in vocabulary])
    nlp = load_pipeline(parser)

    def build_single_sentence_doc(text: str) -> Doc:
        doc = nlp.make_doc(text + " ")
        for token in doc:
            token.is_sent_start = token.i == 0
        return doc

    def sample_completions(sentence: str) -> list[str]:
        words = sentence.split()
        stream = zlib.crc32(" ".join(words[:2]).encode())
        prefixes = [" ".join(words[:length]) for length in range(1, len(words))]
        masked_texts = [
            prefix + " [MASK]" * (len(words) - length) + "."
            for length, prefix in enumerate(prefixes, start=1)
        ]
        encoded = tokenizer(masked_texts, padding=True, return_tensors="pt")
        with torch.inference_mode():
            batch_logits = network(**encoded).logits
        texts = []
        for prefix, ids, logits in zip(prefixes, encoded["input_ids"], batch_logits, strict=True):
            mask_logits = logits[ids == tokenizer.mask_token_id] + penalty
            draws = [
                sample_from_distribution(row, 0, len(mask_logits) - index, sample_count, stream).tolist()
                for index, row in enumerate(mask_logits)
            ]
            for ending in zip(*draws, strict=True):
                texts.append(f"{prefix} {' '.join(vocabulary[token_id] for token_id in ending)}.")
        return texts + [sentence] * sample_count

    def get_word_heads(doc: Doc) -> list[int]:
        word_indices = np.cumsum([0] + [bool(token.whitespace_) for token in doc])
        ranked = sorted(doc, key=lambda token: (token.dep_ == "punct", len(list(token.ancestors)), token.i))
        heads = {int(word_indices[token.i]): int(word_indices[token.head.i]) for token in reversed(ranked)}
        return [heads[index] for index in range(len(heads))]

    def compute_fractions() -> list[float]:
        docs = [
            build_single_sentence_doc(text) for sentence in sentences for text in sample_completions(sentence)
        ]
        # The transformer already uses every core.
        options: dict[str, Any] = (
            {"batch_size": 64}
            if parser.endswith("trf")
            else {"batch_size": 256, "n_process": torch.get_num_threads()}
        )
        parsed_docs = iter(nlp.pipe(docs, **options) if use_pipe else map(nlp, docs))
        fractions = []
        for sentence in sentences:
            before: list[list[int]] = [[]] * sample_count
            for length in range(len(sentence.split())):
                after = [get_word_heads(next(parsed_docs)) for _ in range(sample_count)]
                old, new = (Counter(tuple(heads[:length]) for heads in parses) for parses in (before, after))
                fractions.append(1 - (old & new).total() / sample_count)
                before = after
        return fractions

    return compute_fractions


def _find_fastest_batch_size(run_trial: Callable[[int], object]) -> int:
    run_trial(BATCH_SIZES[0])
    seconds = {}
    for batch_size in BATCH_SIZES:
        start = time.perf_counter()
        run_trial(batch_size)
        seconds[batch_size] = time.perf_counter() - start
    return min(seconds, key=seconds.__getitem__)
