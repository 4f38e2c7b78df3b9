"""Start tokens and chat templates. The synthetic tokenizers and templates imitate those of real models."""

import json
import math
from dataclasses import replace
from unittest.mock import Mock

import pytest
import torch
import transformers

import gardenpath
from gardenpath.measures import MEASURE_NAMES
from gardenpath.measures.base import get_start_token
from gardenpath.measures.registry import load_measure
from gardenpath.models.conventions import render_chat_affixes
from gardenpath.models.hub import find_checkpoint
from gardenpath.models.loading import load_model

DISTILGPT2, CHAT_MODEL = "distilbert/distilgpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"
SENTENCE = "While Ann sang the dog barked"
TURNS_TEMPLATE = "{% for m in messages %}[{{ m.role }}]{{ m.content }}[end]{% endfor %}"
GENERATION_PROMPT = "{% if add_generation_prompt %}[assistant]{% endif %}"


@pytest.mark.parametrize(
    ("name", "setting", "expected_prefix"),
    [
        (CHAT_MODEL, "auto", "<|endoftext|>"),
        (DISTILGPT2, "\n", "\n"),
        (DISTILGPT2, "none", ""),
        (DISTILGPT2, None, ""),
    ],
)
def test_start_token_defaults_to_document_separator_and_can_be_overridden(name, setting, expected_prefix):
    bits = gardenpath.score(SENTENCE, model=name, start_token=setting)["uncorrected_surprisal_bits"]
    model = load_model(find_checkpoint(name, "main", ("causal",)))
    ids = model.tokenizer.encode(expected_prefix, add_special_tokens=False) + model.tokenizer.encode(SENTENCE)
    with torch.inference_mode():
        log_p = model.network(torch.tensor([ids])).logits[0].log_softmax(-1)
    assert bits.is_null().to_list() == [not expected_prefix] + [False] * 5
    assert bits.sum() == pytest.approx(
        -log_p[range(len(ids) - 1), ids[1:]].sum().item() / math.log(2), abs=0.01
    )


def test_start_token_must_be_a_single_token():
    with pytest.raises(gardenpath.GardenpathError, match="'<s>' is 3 tokens of distilbert"):
        gardenpath.score(SENTENCE, model=DISTILGPT2, start_token="<s>")


def create_synthetic_checkpoint(directory, tokenizer_config, template, added_tokens=(), **config):
    config = {"architectures": ["AnyForCausalLM"], "model_type": "llama"} | config
    (directory / "config.json").write_text(json.dumps(config))
    (directory / "tokenizer_config.json").write_text(json.dumps(tokenizer_config))
    (directory / "tokenizer.json").write_text(
        json.dumps({"added_tokens": [{"content": token} for token in added_tokens]})
    )
    (directory / "chat_template.jinja").write_text(template)
    return find_checkpoint(str(directory), "main", ("causal",))


@pytest.mark.parametrize(
    ("tokenizer_config", "added_tokens", "expected"),
    [
        ({"bos_token": None, "eos_token": "<|im_end|>"}, ["<|im_end|>", "<|endoftext|>"], "<|endoftext|>"),
        (
            {"eos_token": {"content": "<|im_end|>"}},
            ["<|begin_of_text|>", "<|end_of_text|>"],
            "<|end_of_text|>",
        ),
        ({"bos_token": "<|begin_of_text|>", "eos_token": "<|eot_id|>"}, ["<|end_of_text|>"], "auto"),
        ({"bos_token": "<s>", "eos_token": "<|end|>"}, ["<|endoftext|>"], "auto"),
        ({"bos_token": "<BOS>", "add_bos_token": True}, ["<|endoftext|>"], "auto"),
    ],
)
def test_start_token_is_replaced_only_if_it_is_a_turn_delimiter(
    tmp_path, tokenizer_config, added_tokens, expected
):
    checkpoint = create_synthetic_checkpoint(tmp_path, tokenizer_config, TURNS_TEMPLATE, added_tokens)
    assert checkpoint.start_token == expected


@pytest.mark.parametrize(
    ("template", "config", "uses_chat_template", "precision", "is_invalidated"),
    [
        (TURNS_TEMPLATE, {}, True, "float32", False),
        ("{{ strftime_now('%Y') }}", {}, True, "float32", True),
        ("{{ strftime_now('%Y') }}", {}, False, "float32", False),
        ("<think>", {}, True, "float32", True),
        ("", {"model_type": "gpt_neo", "window_size": 256}, False, "float32", False),
        ("", {"model_type": "gpt_neo", "window_size": 64}, False, "float32", True),
        ("", {"model_type": "lfm2"}, False, "float32", False),
        ("", {"model_type": "lfm2"}, False, "bfloat16", True),
        ("", {"model_type": "gpt2"}, False, "bfloat16", False),
    ],
)
def test_correction_invalidates_only_affected_models(
    tmp_path, template, config, uses_chat_template, precision, is_invalidated
):
    checkpoint = replace(create_synthetic_checkpoint(tmp_path, {}, template, **config), precision=precision)
    assert bool(checkpoint.list_cache_key_extras(uses_chat_template)) == is_invalidated


@pytest.mark.parametrize(
    ("template", "expected_affixes"),
    [
        (TURNS_TEMPLATE + GENERATION_PROMPT, ("[user]", "[end][assistant]")),
        (
            "{{ strftime_now('%d %b %Y') }}" + TURNS_TEMPLATE + GENERATION_PROMPT,
            ("26 Jul 2024[user]", "[end][assistant]"),
        ),
        (
            "{{ '/no_think' if enable_thinking is false else '/think' }}"
            + TURNS_TEMPLATE
            + GENERATION_PROMPT,
            ("/no_think[user]", "[end][assistant]"),
        ),
        (TURNS_TEMPLATE + GENERATION_PROMPT.replace("]", "]<think>\n"), ("[user]", "[end][assistant]")),
        (
            TURNS_TEMPLATE.replace("]{{", "]{{ '<think></think>' if m.role == 'assistant' }}{{")
            + GENERATION_PROMPT,
            ("[user]", "[end][assistant]<think></think>"),
        ),
    ],
)
def test_chat_affixes_have_no_open_thinking_block_or_current_date(template, expected_affixes):
    tokenizer = transformers.AutoTokenizer.from_pretrained(DISTILGPT2, chat_template=template)
    assert render_chat_affixes(tokenizer) == expected_affixes


def test_bin_weights_start_no_conversion_thread(tmp_path, monkeypatch):
    """The model and the cache are synthetic. No request reaches the Hub, and the threads are mocks."""
    commit, repo = "0" * 40, tmp_path / "models--synthetic--model"
    directory = repo / "snapshots" / commit
    network = transformers.GPT2LMHeadModel(transformers.GPT2Config(n_embd=8, n_layer=1, n_head=1))
    network.save_pretrained(directory)
    (directory / "model.safetensors").unlink()
    torch.save(network.state_dict(), directory / "pytorch_model.bin")
    started_threads = []

    def find_cached_file(_, name, **__):
        return str(directory / name) if (directory / name).exists() else None

    monkeypatch.setattr("transformers.modeling_utils.cached_file", find_cached_file)
    monkeypatch.setattr("transformers.modeling_utils.has_file", lambda *_, **__: False)
    monkeypatch.setattr("transformers.modeling_utils.is_offline_mode", lambda: False)
    monkeypatch.setattr(
        "transformers.modeling_utils.Thread", lambda **thread: started_threads.append(thread) or Mock()
    )
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))

    def load_and_count_threads():
        transformers.GPT2LMHeadModel.from_pretrained(
            "synthetic/model", revision=commit, config=network.config
        )
        return len(started_threads)

    assert load_and_count_threads() == 0
    monkeypatch.delenv("DISABLE_SAFETENSORS_CONVERSION")
    assert load_and_count_threads() == 1


def test_causal_measures_accept_start_token_and_omit_its_default_from_stage_input():
    for measure in map(load_measure, MEASURE_NAMES):
        if "causal" in measure.heads:
            assert get_start_token(measure.settings(start_token=None)) == "none"
            assert "start_token" not in measure.settings(start_token="auto").model_dump()
