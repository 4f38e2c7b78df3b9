"""spaCy's convolutional encoder, computed once per distinct window of tokens.

The completions of one prefix have most of their windows in common.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc

from gardenpath.models.hardware import FastLinear

BLOCK_ROWS = 1024

# A spaCy token's text, and whether a space follows it, which is true only for the last token of a word.
type Token = tuple[str, bool]


class WindowEncoder:
    def __init__(self, nlp: Any) -> None:
        network = nlp.get_pipe("tok2vec").model
        self.vocab = nlp.vocab
        self.embedding = network.get_ref("embed")
        nodes = list(network.get_ref("encode").walk(order="dfs_pre"))
        maxouts = [node for node in nodes if node.name == "maxout"]
        norms = [node for node in nodes if node.name == "layernorm"]
        self.layers = [
            (_convert_maxout(maxout), get_parameter(norm, "G"), get_parameter(norm, "b"))
            for maxout, norm in zip(maxouts, norms, strict=True)
        ]

    @staticmethod
    def is_compatible(nlp: Any) -> bool:
        """Check whether the parser of `nlp` uses a shared maxout encoder with window size 1."""
        components = nlp.config["components"]
        if "tok2vec" not in nlp.pipe_names or "Listener" not in str(components["parser"]["model"]["tok2vec"]):
            return False
        encoder = components["tok2vec"]["model"].get("encode", {})
        return (
            encoder.get("@architectures") == "spacy.MaxoutWindowEncoder.v2"
            and encoder.get("window_size") == 1
        )

    def __call__(self, sentences: Sequence[Sequence[Token]]) -> torch.Tensor:
        """Return one vector per token of `sentences`."""
        token_ids: dict[Token, int] = {}
        # As in spaCy, zero vectors (id 0) separate the sentences, and also pass through the layers.
        padding = [0] * len(self.layers)
        sequence = list(padding)
        for tokens in sentences:
            sequence += [token_ids.setdefault(token, len(token_ids) + 1) for token in tokens] + padding
        texts, spaces = zip(*token_ids, strict=True)
        embeddings = torch.from_numpy(self.embedding.predict([Doc(self.vocab, list(texts), list(spaces))])[0])
        # `rows` maps each position in the sequence to its row of `vectors`.
        vectors, rows = torch.nn.functional.pad(embeddings, (0, 0, 1, 0)), np.array(sequence)
        for linear, scale, shift in self.layers:
            windows = np.stack([np.roll(rows, 1), rows, np.roll(rows, -1)], 1)
            window_codes = np.ravel_multi_index(tuple(windows.T), (len(vectors),) * 3)
            _, first_indices, rows = np.unique(window_codes, return_index=True, return_inverse=True)
            blocks = []
            for block in torch.from_numpy(windows[first_indices]).split(BLOCK_ROWS):
                inputs = torch.nn.functional.embedding(block, vectors)
                maxout = linear(inputs.flatten(1)).unflatten(1, (-1, len(scale))).amax(1)
                blocks.append(torch.layer_norm(maxout, scale.shape, scale, shift, 1e-8).add_(inputs[:, 1]))
            vectors = torch.cat(blocks)
        return vectors.index_select(0, torch.from_numpy(rows[np.array(sequence) > 0]))


def convert_linear(thinc_layer: Any) -> FastLinear:
    return FastLinear(get_parameter(thinc_layer, "W"), get_parameter(thinc_layer, "b"))


def get_parameter(thinc_layer: Any, name: str) -> torch.Tensor:
    return torch.tensor(thinc_layer.get_param(name))


def _convert_maxout(thinc_layer: Any) -> FastLinear:
    """Return a linear layer that computes all branches of a maxout layer, concatenated."""
    weight = get_parameter(thinc_layer, "W").transpose(0, 1).flatten(0, 1)
    return FastLinear(weight, get_parameter(thinc_layer, "b").T.flatten())
