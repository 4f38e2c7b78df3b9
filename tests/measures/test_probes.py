import numpy as np
import polars as pl
import pytest
import torch
from sklearn.linear_model import LogisticRegression

from gardenpath.measures.logistic import fit_logistic
from gardenpath.measures.probes import assign_control_label, build_probe_tasks, fit_layer
from gardenpath.models.encoding import compute_word_vectors
from gardenpath.models.hub import find_checkpoint
from gardenpath.models.loading import load_model


@pytest.mark.parametrize(("row_count", "feature_count"), [(900, 40), (60, 200)])
def test_joint_fits_match_scikit_learn(row_count, feature_count):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(row_count, feature_count)) * rng.uniform(0.1, 8, feature_count) + 3
    labels = np.array([features[:, 0] + rng.normal(size=row_count) > 3, rng.random(row_count) < 0.3])
    training_masks = rng.random((2, row_count)) < 0.8
    weights, intercepts = fit_logistic(
        *(torch.tensor(array).float() for array in (features, labels, training_masks)), 0.01
    )
    for index, mask in enumerate(training_masks):
        reference = LogisticRegression(alpha=0.01 * mask.sum(), solver="newton-cholesky", tol=1e-10)
        reference.fit(features[mask], labels[index, mask])
        logits = torch.tensor(features).float() @ weights[index] + intercepts[index]
        np.testing.assert_allclose(logits.sigmoid(), reference.predict_proba(features)[:, 1], atol=0.01)


@pytest.fixture
def synthetic_words():
    rng = np.random.default_rng(0)
    return pl.DataFrame(
        {
            "document": rng.integers(50, size=3000).astype(str),
            "word": rng.integers(20, size=3000).astype(str),
            "word_index": rng.integers(1, 10, size=3000),
            "word_count": 10,
            "agent": rng.random(3000) < 0.5,
            "is_preposition": rng.random(3000) < 0.1,
        }
    )


def test_splits_are_balanced_and_disjoint_by_document(synthetic_words):
    for task in build_probe_tasks(synthetic_words, "agent", range(2)):
        train, test, inner_train, validation = (synthetic_words.filter(mask) for mask in task.split)
        for first, second in [(train, test), (inner_train, validation), (validation, test)]:
            assert not set(first["document"]) & set(second["document"])
            assert first["agent"].mean() == second["agent"].mean() == 0.5
        assert 0.17 < len(test) / (len(test) + len(train)) < 0.25
        assert train["is_preposition"].any() == (task.word_set == "all")


def test_control_probe_detects_word_identity_and_role_probe_detects_roles(synthetic_words):
    tasks, labels = build_probe_tasks(synthetic_words, "agent", range(1)), synthetic_words["agent"].to_numpy()
    identity = torch.eye(20)[synthetic_words["word"].cast(int).to_list()]
    identity_fit = fit_layer(identity, labels, tasks, 0.001).row(0, named=True)
    role_fit = fit_layer(torch.tensor(labels).float()[:, None], labels, tasks, 0.001).row(0, named=True)
    assert identity_fit["control_accuracy"] == role_fit["accuracy"] == 1
    assert identity_fit["accuracy"] == pytest.approx(0.5, abs=0.07)
    assert identity_fit["word_type_accuracy"] == pytest.approx(0.5, abs=0.07)


def test_control_label_depends_only_on_word_type_and_seed():
    assert all(
        assign_control_label("Bakers", seed) == assign_control_label("bakers", seed) for seed in range(20)
    )
    assert {assign_control_label("bakers", seed) for seed in range(20)} == {True, False}


def test_word_vector_is_mean_of_token_vectors_without_punctuation():
    model = load_model(find_checkpoint("distilbert/distilbert-base-cased", "main", ("any",)))
    words = ["The", "beekeeper", "unscrewed", "it."]
    vectors, _ = compute_word_vectors(model, [words, ["Otters"] * 30], [[1, 3], [0]])
    encoded = model.tokenizer(" ".join(words), return_tensors="pt")
    with torch.inference_mode():
        layers = torch.cat(model.network(encoded["input_ids"], output_hidden_states=True).hidden_states)
    for column, word_index in enumerate([1, 3]):
        expected = layers[:, slice(*encoded.word_to_tokens(word_index))].mean(1)
        np.testing.assert_allclose(vectors[:, column], expected, atol=1e-4)
