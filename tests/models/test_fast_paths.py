"""Compares each optimized code path with the reference computation that it replaces."""

import random
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.pipeline._parser_internals.nonproj import is_nonproj_tree
from spacy.tokens import Doc
from transformers.activations import NewGELUActivation

from gardenpath.models.batching import run_batched
from gardenpath.models.causal import has_fast_path, predict_targets
from gardenpath.models.hardware import FastLinear, TanhGelu, has_bfloat16_instructions, optimize_layers
from gardenpath.models.hub import find_checkpoint
from gardenpath.models.loading import Model, load_model
from gardenpath.models.parsers import load_parser, load_pipeline, parse_sentences
from gardenpath.models.prefix_trees import Query
from gardenpath.models.sampling import sample_from_distribution, sample_from_rows

SMALL_CONFIG = {"vocab_size": 1500, "hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
SMALL_CONFIG |= {"initializer_range": 0.3}
GATED_CONFIG = {"intermediate_size": 64, "num_key_value_heads": 2}
# Each architecture's config overrides, and whether it supports the fast path.
ARCHITECTURES = {
    "gpt2": ({}, True),
    "llama": (GATED_CONFIG, True),
    "gpt_neox": ({"intermediate_size": 64}, True),
    "opt": ({"ffn_dim": 64, "word_embed_proj_dim": 32, "init_std": 0.3}, True),
    "mistral": (GATED_CONFIG | {"sliding_window": 6}, True),
    "gpt_neo": ({"attention_types": [[["global", "local"], 1]], "window_size": 12}, True),
    # Its convolutions read a node's neighbours in the flattened tree.
    "lfm2": (GATED_CONFIG | {"layer_types": ["conv", "full_attention"]}, False),
    # Its positions come from the padding mask.
    "bloom": ({}, False),
    # It caps its logits after the last layer.
    "gemma2": (GATED_CONFIG | {"head_dim": 8, "final_logit_softcapping": 2.0}, False),
    # It has no attention to mask.
    "mamba": ({}, False),
}
TOKEN_SEQUENCES = st.lists(
    st.lists(st.sampled_from([3, 7, 1100]), min_size=1, max_size=9), min_size=1, max_size=40
)


@cache
def load_tokenizer():
    return transformers.AutoTokenizer.from_pretrained("distilbert/distilgpt2", eos_token="!")


def build_small_model(name, **overrides):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(name, **SMALL_CONFIG | ARCHITECTURES[name][0] | overrides)
    network = transformers.AutoModelForCausalLM.from_config(config).eval()
    return Model(name, network, load_tokenizer(), torch.device("cpu"), 64)


@pytest.fixture(scope="module", params=ARCHITECTURES)
def architecture(request):
    return build_small_model(request.param), ARCHITECTURES[request.param][1]


@settings(max_examples=5)
@given(texts=TOKEN_SEQUENCES)
def test_prefix_tree_predictions_match_individual_forward_passes(architecture, texts):
    model, expects_fast_path = architecture
    assert has_fast_path(model) == expects_fast_path
    for tokens, predictions in zip(
        texts, predict_targets(model, [Query(ids, ids) for ids in texts]), strict=True
    ):
        with torch.inference_mode():
            log_p = model.network(torch.tensor([tokens])).logits[0].log_softmax(-1)
        np.testing.assert_allclose(predictions.log_p_target, log_p[range(len(tokens)), tokens], atol=1e-3)
        np.testing.assert_allclose(predictions.entropy, -(log_p.exp() * log_p).sum(1), atol=1e-3)


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_bfloat16_selects_the_same_path_as_float32(name):
    # Small weights make the errors of an unsupported path smaller than bfloat16's rounding errors.
    model = build_small_model(name, initializer_range=0.08, dtype=torch.bfloat16)
    assert has_fast_path(model) == ARCHITECTURES[name][1]
    assert {weight.dtype for weight in model.network.parameters()} == {torch.bfloat16}
    assert np.isfinite(predict_targets(model, [Query([3, 7], [7, 3])])[0]).all()
    assert model.inference_path == ("shared_prefixes" if ARCHITECTURES[name][1] else "plain")


def test_local_attention_window_is_not_applied_across_tree_branches():
    model = build_small_model("gpt_neo")
    queries = [Query([3, token, 7, 7, 7], [7]) for token in range(10, 20)]
    individual_predictions = [predict_targets(model, [query])[0] for query in queries]
    np.testing.assert_allclose(predict_targets(model, queries), individual_predictions, atol=1e-4)


def test_optimized_layers_match_original_layers():
    torch.manual_seed(0)
    x, linear = torch.randn(2, 5, 16) * 4, torch.nn.Linear(16, 8)
    torch.testing.assert_close(TanhGelu()(x), NewGELUActivation()(x))
    for use_onednn in {False, torch.backends.mkldnn.is_available()}:
        torch.testing.assert_close(FastLinear(linear.weight, linear.bias, use_onednn)(x), linear(x).detach())


def test_onednn_predictions_match_default_kernel(monkeypatch):
    checkpoint = find_checkpoint("distilbert/distilgpt2", "main", ("causal",))
    queries = [Query([464, 3797, 3332], [3797, 3332, 13])]
    results = []
    for use_onednn in (False, torch.backends.mkldnn.is_available()):
        monkeypatch.setattr(
            "gardenpath.models.hardware._is_onednn_faster", lambda use_onednn=use_onednn: use_onednn
        )
        results.append(predict_targets(load_model.__wrapped__(replace(checkpoint, device="cpu")), queries)[0])
    np.testing.assert_allclose(*results, atol=1e-3)


def test_batch_is_split_on_out_of_memory_error():
    def double_numbers(batch):
        if len(batch) > 3:
            raise torch.OutOfMemoryError
        return [2 * number for number in batch]

    lengths = [1 + number % 7 for number in range(50)]
    assert run_batched(double_numbers, range(50), lengths, torch.device("cpu")) == list(range(0, 100, 2))


def test_batch_is_not_retried_on_other_errors():
    batch_sizes = []

    def raise_error(batch):
        batch_sizes.append(len(batch))
        raise RuntimeError("the sentence “we ran out of memory” is invalid")

    with pytest.raises(RuntimeError):
        run_batched(raise_error, range(8), [1] * 8, torch.device("cpu"))
    assert batch_sizes == [8]


@pytest.mark.parametrize("logit_scale", [0.01, 3.0])
def test_pruned_sampling_matches_full_gumbel_max(logit_scale):
    logits = torch.randn(5000, generator=torch.Generator().manual_seed(0)) * logit_scale
    expected = sample_from_rows(logits[None], 0, 1, 200, torch.arange(200), torch.tensor(123_456))
    assert sample_from_distribution(logits, 0, 1, 200, 123_456).equal(expected)
    assert sample_from_distribution(logits, 0, 1, 20, 123_456).equal(expected[:20])
    assert (sample_from_distribution(logits, 0, 1, 200, 99) == expected).float().mean() < 0.5


def test_sample_frequencies_match_distribution():
    p = torch.tensor([0.6, 0.3, 0.1])
    np.testing.assert_allclose(
        sample_from_distribution(p.log(), 0, 1, 20_000, 7).bincount() / 20_000, p, atol=0.01
    )


def test_window_encoder_matches_spacy_vectors():
    nlp = load_pipeline("en_core_web_sm")
    sentences = ["While Tom cooked the rice burned", "While Tom cooked the rice he sang", "Go", "She saw him"]
    parser = load_parser("en_core_web_sm")
    vectors = parser.encoder([parser.tokenize_sentence(tuple(sentence.split())) for sentence in sentences])
    np.testing.assert_allclose(vectors, np.vstack([nlp(f"{text} ").tensor for text in sentences]), atol=1e-4)


@pytest.mark.parametrize(("name", "sentence_count"), [("en_core_web_sm", 1500), ("en_core_web_trf", 40)])
def test_parses_match_spacy_with_one_sentence_per_text(name, sentence_count):
    """Random word sequences trigger non-monotonic moves and non-projective arcs."""
    nlp, rng = load_pipeline(name), random.Random(0)
    vocabulary = "what did the man who she met yesterday say that a hearing is set on it about more than"
    sentences = [tuple(rng.choices(vocabulary.split(), k=rng.randint(1, 20))) for _ in range(sentence_count)]
    sentences.append(("What", "did", "she", "talk", "about", "yesterday"))
    docs = (Doc(nlp.vocab, list(text), sent_starts=[True] + [False] * (len(text) - 1)) for text in sentences)
    expected = [
        ([token.head.i + 1 for token in doc], [token.dep_ for token in doc]) for doc in nlp.pipe(docs)
    ]
    parses = parse_sentences(name, sentences)
    load_parser.cache_clear()
    assert [tuple(map(list, parses[sentence])) for sentence in sentences] == expected
    assert any(is_nonproj_tree([head - 1 for head in heads]) for heads, _ in expected)


def test_parser_returns_one_tree_over_whitespace_separated_words():
    words = ("When", "she", "ran,", "the", "well-known", "dogs", "didn't", "bark.")
    two_sentences = ("It", "rained.", "We", "left.")
    parses = parse_sentences("en_core_web_sm", [words, two_sentences])
    assert parses[words].heads == (3, 3, 8, 6, 6, 8, 8, 8)
    assert parses[two_sentences].labels.count("ROOT") == 1


def test_bfloat16_layers_return_float32_within_tolerance():
    if not has_bfloat16_instructions(torch.device("cpu")):
        pytest.skip("this CPU has no bfloat16 instructions")
    torch.manual_seed(0)
    network, x = torch.nn.Sequential(torch.nn.Linear(64, 32)).requires_grad_(False), torch.randn(5, 64)
    expected = network(x)
    optimize_layers(network, use_bfloat16=True)
    assert network(x).dtype == torch.float32
    assert 1e-5 < (network(x) - expected).abs().max() < 0.02
