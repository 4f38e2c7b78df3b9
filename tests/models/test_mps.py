"""Checks every step's operators against torch's table of the kernels for Apple's MPS device."""

import pytest
import torch

import gardenpath
from gardenpath.models.loading import load_model
from gardenpath.models.parsers import load_parser, parse_sentences, select_parser_runtime
from models.mock_mps import MPS, mock_mps
from pipeline.step_outputs import PARAMS, run_steps


@pytest.mark.parametrize(
    ("operation", "expected_error"),
    [
        (lambda x: x.mode(), "mode has no MPS kernel"),
        (lambda x: x.double(), "double returns float64, which MPS does not support"),
        (lambda x: x + torch.ones(2), "add received tensors on two devices"),
        (lambda x: x.numpy(), "numpy cannot read an MPS tensor"),
    ],
)
def test_mock_reports_unsupported_operations(operation, expected_error):
    with mock_mps() as device:
        operation(torch.ones(2, device=MPS).cpu())
        assert not device.errors
        operation(torch.ones(2, device=MPS))
    assert device.errors == {expected_error}


def test_every_step_runs_on_mps(tmp_path):
    load_model.cache_clear()
    try:
        with mock_mps() as device:
            run_steps(tmp_path, PARAMS | {"compute": {"device": "auto"}})
            # The default architectures that PARAMS does not cover.
            gardenpath.answer("Tom sang.", "Who sang?")
            gardenpath.answer("Tom sang.", "Who sang?", "deepset/bert-base-cased-squad2")
    finally:
        load_model.cache_clear()
    assert {"addmm", "scaled_dot_product_attention", "topk", "exp2"} <= device.operators
    assert device.errors == set()


def test_transformer_parser_runs_on_mps():
    words = ("While", "Tom", "cooked,", "the", "rice", "burned.")
    with mock_mps() as device:
        runtime = select_parser_runtime("en_core_web_trf", "auto", allow_bfloat16=True)
        parses = parse_sentences("en_core_web_trf", [words, words[3:]], runtime)
    load_parser.cache_clear()
    assert runtime == (MPS, False) and parses[words].heads == (3, 3, 6, 5, 6, 6)
    assert "addmm" in device.operators and device.errors == set()
