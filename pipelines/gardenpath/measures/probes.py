"""Linear probes for a semantic role, each with a control probe and two baselines."""

import hashlib
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import polars as pl

from gardenpath.errors import GardenpathError

if TYPE_CHECKING:
    import torch

ROLES = ("agent", "goal")
HELD_OUT_PROPORTION = 0.2
# Positions further than this from either end of a sentence are pooled.
MAX_POSITION = 30


class Split(NamedTuple):
    """Boolean masks over a role's words.

    In each set, half of the words have the role. A training set has no document in common with the set that
    it is evaluated on.
    """

    train: np.ndarray
    test: np.ndarray
    inner_train: np.ndarray
    validation: np.ndarray


class ProbeTask(NamedTuple):
    word_set: str
    seed: int
    split: Split
    control_labels: np.ndarray
    word_type_accuracy: float
    position_accuracy: float


def assign_control_label(word: str, seed: int) -> bool:
    """Assign a random label to each word type, independent of its role (Hewitt and Liang 2019)."""
    return hashlib.sha256(f"{seed} {word.casefold()}".encode()).digest()[0] < 128


def build_probe_tasks(words: pl.DataFrame, role: str, seeds: range) -> list[ProbeTask]:
    labels = words[role].to_numpy()
    word_sets = {"all": np.ones_like(labels), "no_prepositions": ~words["is_preposition"].to_numpy()}
    tasks = []
    for seed in seeds:
        control_labels = np.array([assign_control_label(word, seed) for word in words["word"]])
        for word_set, is_included in word_sets.items():
            split = _split_by_document(words["document"].to_numpy(), labels, is_included, seed)
            if not all(mask.any() for mask in split):
                raise GardenpathError(
                    f"a role corpus has too few documents with the role {role} to split it by document"
                )
            word_type_accuracy = _compute_word_type_accuracy(words, role, split)
            position_accuracy = _compute_position_accuracy(words, labels, split)
            tasks.append(
                ProbeTask(word_set, seed, split, control_labels, word_type_accuracy, position_accuracy)
            )
    return tasks


def fit_layer(
    vectors: torch.Tensor, labels: np.ndarray, tasks: list[ProbeTask], penalty: float
) -> pl.DataFrame:
    """Return one row per task, from three fits: the role probe, its control, and one for layer selection."""
    import torch

    from gardenpath.measures.logistic import fit_logistic

    targets = np.array([row for task in tasks for row in (labels, task.control_labels, labels)])
    training_masks = np.array(
        [mask for task in tasks for mask in (task.split.train, task.split.train, task.split.inner_train)]
    )
    weights, intercepts = fit_logistic(
        vectors, torch.tensor(targets).float(), torch.tensor(training_masks).float(), penalty
    )
    predictions = (weights @ vectors.T + intercepts[:, None] > 0).numpy().reshape(len(tasks), 3, -1)
    return pl.DataFrame(
        {
            "word_set": task.word_set,
            "seed": task.seed,
            "validation_accuracy": (inner == labels)[task.split.validation].mean(),
            "accuracy": (probe == labels)[task.split.test].mean(),
            "control_accuracy": (control == task.control_labels)[task.split.test].mean(),
            "role_probe_on_control_accuracy": (probe == task.control_labels)[task.split.test].mean(),
            "word_type_accuracy": task.word_type_accuracy,
            "position_accuracy": task.position_accuracy,
            "train_words": int(task.split.train.sum()),
            "test_words": int(task.split.test.sum()),
        }
        for task, (probe, control, inner) in zip(tasks, predictions, strict=True)
    ).with_columns(
        weights=pl.Series(weights[::3].contiguous().numpy()), intercept=intercepts[::3].double().numpy()
    )


def _split_by_document(
    documents: np.ndarray, labels: np.ndarray, is_included: np.ndarray, seed: int
) -> Split:
    rng = np.random.default_rng(seed)
    train, test = _hold_out_documents(documents, labels, is_included, rng)
    masks = (train, test, *_hold_out_documents(documents, labels, train, rng))
    return Split(*(_balance_classes(mask, labels, rng) for mask in masks))


def _hold_out_documents(
    documents: np.ndarray, labels: np.ndarray, is_included: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Sample documents, which vary in size, until they have HELD_OUT_PROPORTION of the role's words."""
    names, document_indices = np.unique(documents, return_inverse=True)
    order = rng.permutation(len(names))
    role_counts = np.bincount(document_indices, labels & is_included, len(names))[order]
    preceding_counts = role_counts.cumsum() - role_counts
    is_held_out = np.isin(document_indices, order[preceding_counts < HELD_OUT_PROPORTION * role_counts.sum()])
    return is_included & ~is_held_out, is_included & is_held_out


def _balance_classes(mask: np.ndarray, labels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    classes = np.flatnonzero(mask & labels), np.flatnonzero(mask & ~labels)
    balanced_mask = np.zeros_like(mask)
    for indices in classes:
        balanced_mask[rng.choice(indices, min(map(len, classes)), replace=False)] = True
    return balanced_mask


def _compute_word_type_accuracy(words: pl.DataFrame, role: str, split: Split) -> float:
    """Predict each word type's majority label. A tie, or a type not seen in training, scores 0.5."""
    labelled_words = words.select(pl.col("word").str.to_lowercase(), label=role)
    majority_sign = (pl.col("label").mean() - 0.5).sign()
    majorities = labelled_words.filter(split.train).group_by("word").agg(majority_sign=majority_sign)
    prediction = (pl.col("majority_sign").fill_null(0) + 1) / 2
    test_words = labelled_words.filter(split.test).join(majorities, on="word", how="left")
    return test_words.select(pl.when("label").then(prediction).otherwise(1 - prediction).mean()).item()


def _compute_position_accuracy(words: pl.DataFrame, labels: np.ndarray, split: Split) -> float:
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import OneHotEncoder

    positions = words.select("word_index", from_end=pl.col("word_count") - pl.col("word_index")).to_numpy()
    features = OneHotEncoder().fit_transform(positions.clip(max=MAX_POSITION))
    classifier = LogisticRegression().fit(features[split.train], labels[split.train])
    return float(classifier.score(features[split.test], labels[split.test]))
