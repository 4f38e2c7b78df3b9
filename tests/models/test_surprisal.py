"""Compares surprisal on real models with minicons, published values and reference forward passes."""

import copy
import math
import unicodedata
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import torch
from minicons import scorer

import gardenpath
from gardenpath.measures.surprisal import compute_surprisal
from gardenpath.models.causal import has_fast_path
from gardenpath.models.hub import find_checkpoint
from gardenpath.models.loading import load_model

DISTILGPT2, DISTILBERT = "distilbert/distilgpt2", "distilbert/distilbert-base-cased"
CAUSAL_MODELS = [DISTILGPT2, "EleutherAI/pythia-70m", "HuggingFaceTB/SmolLM2-135M"]
SENTENCES = [
    "The beekeeper unscrewed the canister.",
    "Otters swim.",
    "While Ann knitted the scarf slipped.",
    "While Ann knitted, the scarf slipped off the scarf rack.",
    "Zoë’s café — “naïve” 🦦 isn't <|endoftext|> [MASK] well-known.",
]


def load_causal_model(name):
    return load_model(find_checkpoint(name, "main", ("causal",)))


def run_surprisal_step(model, sentences):
    rows = pl.DataFrame({"key": sentences, "context": "", "parts": [[sentence] for sentence in sentences]})
    return compute_surprisal(model, rows, prefix="")["word_surprisals"]


def compute_reference_bits(model, ids):
    """Return each token's surprisal, and all log probabilities, from one ordinary forward pass."""
    with torch.inference_mode():
        log_p = model.network(torch.tensor([ids])).logits[0].double().log_softmax(-1)
    return -log_p[range(len(ids) - 1), ids[1:]].numpy() / math.log(2), log_p


@pytest.mark.parametrize("name", CAUSAL_MODELS)
def test_word_surprisals_sum_to_sentence_surprisal_in_any_batch(name):
    model = load_causal_model(name)
    scored = gardenpath.score(SENTENCES, model=name, region_mark="/")
    assert has_fast_path(model)
    for sentence in SENTENCES:
        words = scored.filter(sentence=sentence)
        ids = model.tokenizer.encode(sentence, add_special_tokens=False, split_special_tokens=True)
        bits, log_p = compute_reference_bits(model, [model.start_token_id, *ids])
        entropy = -(log_p[0].exp() @ log_p[0]).item()
        assert words["word"].to_list() == sentence.split()
        assert words["uncorrected_surprisal_bits"].sum() == pytest.approx(bits.sum(), abs=0.02)
        assert words["entropy_bits"][0] == pytest.approx(entropy / math.log(2), abs=2e-3)
        assert words["surprisal_bits"].min() > 0
        unbatched = gardenpath.score(sentence, model=name, region_mark="/")
        np.testing.assert_allclose(unbatched["surprisal_bits"], words["surprisal_bits"], atol=0.02)


@pytest.mark.parametrize("is_corrected", [False, True])
def test_surprisal_matches_minicons(is_corrected):
    peer = scorer.IncrementalLMScorer(DISTILGPT2, "cpu")
    column = "surprisal_bits" if is_corrected else "uncorrected_surprisal_bits"
    for sentence in SENTENCES[:4]:
        (token_scores,) = peer.token_score(
            sentence, surprisal=True, base_two=True, bos_token=True, bow_correction=is_corrected
        )
        expected = []
        for token, bits in token_scores[1:]:
            if token.startswith("Ġ") or not expected:
                expected.append(0)
            expected[-1] += bits
        # minicons doesn't count the end of the text as a boundary, which matters at the two ends.
        compared_words = slice(1, -1) if is_corrected else slice(None)
        actual = gardenpath.score(sentence, model=DISTILGPT2)[column]
        np.testing.assert_allclose(actual[compared_words], expected[compared_words], atol=5e-3)


def test_surprisal_matches_published_sap_gpt2_values(public_sources):
    published = pl.read_csv(
        public_sources / "caplabnyu/sapbenchmark/Surprisals/data/gpt2/items_ClassicGP.gpt2.csv"
    ).filter(pl.col("item") <= 6)
    actual = gardenpath.score(published["Sentence"].unique(maintain_order=True), space_before_first_word=True)
    np.testing.assert_allclose(
        actual["uncorrected_surprisal_bits"], published["sum_surprisal_base2"], atol=1e-3
    )


def test_nfc_and_nfd_have_equal_surprisal_and_words_are_unchanged():
    forms = [unicodedata.normalize(form, "Zoë ate a crème brûlée.") for form in ("NFC", "NFD")]
    composed, decomposed = (gardenpath.score(text, model=DISTILGPT2) for text in forms)
    assert decomposed["word"].to_list() == forms[1].split()
    np.testing.assert_allclose(composed["surprisal_bits"], decomposed["surprisal_bits"], atol=1e-4)


def test_context_conditions_the_model_but_is_not_scored():
    concatenated = gardenpath.score("Ann was cold. She knitted.", model=DISTILGPT2)
    frame = pl.DataFrame({"context": ["Ann was cold."], "sentence": ["She | knitted."], "item": ["007"]})
    scored = gardenpath.score(frame, model=DISTILGPT2)
    assert scored.select("item", "word_index", "word").rows() == [("007", 1, "She"), ("007", 2, "knitted.")]
    np.testing.assert_allclose(scored["surprisal_bits"], concatenated["surprisal_bits"][3:], atol=1e-4)


def test_text_exceeding_context_length_is_scored_once_in_overlapping_windows():
    model = replace(load_causal_model(DISTILGPT2), context_length=8)
    text = "the cat sat on the mat and the dog lay by the door while the rain fell on the roof"
    ids = [model.start_token_id, *model.tokenizer.encode(text)]
    assert len(ids) == len(text.split()) + 1
    # After the first window, each half window is read with the half before it.
    starts = [0 if position <= 8 else (position - 1) // 4 * 4 - 4 for position in range(1, len(ids))]
    expected = [
        compute_reference_bits(model, ids[start : position + 1])[0][-1]
        for position, start in enumerate(starts, start=1)
    ]
    np.testing.assert_allclose(
        run_surprisal_step(model, [text])["uncorrected_surprisal_bits"], expected, atol=1e-3
    )


def test_tokenizer_bos_and_padding_settings_do_not_affect_surprisal():
    model = load_causal_model(DISTILGPT2)
    tokenizer = copy.deepcopy(model.tokenizer)
    tokenizer.add_bos_token, tokenizer.padding_side = True, "left"
    assert tokenizer.encode("Otters")[0] == tokenizer.bos_token_id
    actual = run_surprisal_step(replace(model, tokenizer=tokenizer), SENTENCES)
    np.testing.assert_allclose(
        actual["surprisal_bits"], run_surprisal_step(model, SENTENCES)["surprisal_bits"]
    )


@pytest.mark.parametrize("name", [DISTILBERT, "FacebookAI/roberta-base"])
def test_pseudo_surprisal_matches_minicons(name):
    sentence = "She packed the accordion yesterday"
    peer = scorer.MaskedLMScorer(name, "cpu")
    # minicons calls this method, which transformers 5 removed.
    peer.tokenizer.batch_encode_plus = peer.tokenizer
    (expected,) = peer.sequence_score(
        sentence, reduction=lambda x: -x.sum().item(), PLL_metric="within_word_l2r"
    )
    actual = gardenpath.score([sentence, SENTENCES[-1]], model=name)
    assert actual["pseudo_surprisal_bits"][:5].sum() == pytest.approx(expected / math.log(2), abs=2e-3)
    assert actual["pseudo_surprisal_bits"].null_count() == 0
