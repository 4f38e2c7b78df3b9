"""Dependency parses over whitespace-separated words. Each text is parsed as a single sentence."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import spacy
import torch
from spacy.language import Language
from spacy.pipeline._parser_internals.nonproj import DELIMITER, deprojectivize
from spacy.tokens import Doc
from spacy.util import minibatch

from gardenpath.garbage_collection import reduce_garbage_collection
from gardenpath.models.batching import map_in_threads, run_batched
from gardenpath.models.hardware import has_bfloat16_instructions, optimize_layers, select_device
from gardenpath.models.parser_encoder import Token, WindowEncoder, convert_linear
from gardenpath.models.parser_files import ensure_parser_directory, is_transformer
from gardenpath.models.parser_moves import TransitionSystem

UNUSED_COMPONENTS = ["tagger", "morphologizer", "senter", "attribute_ruler", "lemmatizer", "ner"]
MAX_BATCH_SENTENCES = 2000
CPU = torch.device("cpu")

type Words = tuple[str, ...]


class Parse(NamedTuple):
    # The one-based index of each word's head. The head of a root is itself.
    heads: tuple[int, ...]
    labels: tuple[str, ...]


class ParserRuntime(NamedTuple):
    device: torch.device = CPU
    # Whether the linear layers multiply in bfloat16.
    use_bfloat16: bool = False


DEFAULT_RUNTIME = ParserRuntime()


def select_parser_runtime(name: str, requested_device: str, allow_bfloat16: bool) -> ParserRuntime:
    """Select the device and precision. Only a transformer benefits from an accelerator or bfloat16."""
    if not is_transformer(name):
        return DEFAULT_RUNTIME
    device = select_device(requested_device)
    return ParserRuntime(device, allow_bfloat16 and has_bfloat16_instructions(device))


@reduce_garbage_collection()
def parse_sentences(
    name: str, sentences: Sequence[Words], runtime: ParserRuntime = DEFAULT_RUNTIME
) -> dict[Words, Parse]:
    """Parse each distinct sentence once, with the spaCy pipeline `name`."""
    unique_sentences = sorted(set(sentences))
    parser = load_parser(name, runtime)
    if is_transformer(name):
        lengths = list(map(parser.count_subword_tokens, unique_sentences))
        parses = run_batched(parser, unique_sentences, lengths, runtime.device)
    else:
        batch_size = min(MAX_BATCH_SENTENCES, 1 + len(unique_sentences) // torch.get_num_threads())
        batches = list(minibatch(unique_sentences, batch_size))
        parses = [parse for batch in map_in_threads(parser, batches) for parse in batch]
    return dict(zip(unique_sentences, parses, strict=True))


class Parser:
    def __init__(self, nlp: Any, runtime: ParserRuntime) -> None:
        self.nlp = nlp
        self.encoder = WindowEncoder(nlp) if WindowEncoder.is_compatible(nlp) else self._encode_with_spacy
        *self.tok2vec_layers, _, projection = nlp.get_pipe("parser").model.layers[0].layers
        self.projection = convert_linear(projection)
        self.transition_system = TransitionSystem(nlp.get_pipe("parser"))
        self._tokenize_word_cached = cache(self._tokenize_word)
        for _, component in nlp.pipeline:
            for node in component.model.walk():
                for shim in node.shims:
                    _configure_torch_module(shim._model, runtime)

    def __call__(self, sentences: list[Words]) -> list[Parse]:
        tokenized = list(map(self.tokenize_sentence, sentences))
        lengths = list(map(len, tokenized))
        batch_heads, batch_labels = self.transition_system(self.projection(self.encoder(tokenized)), lengths)
        ends = np.cumsum(lengths)
        starts = ends - lengths
        heads, labels = (batch_heads - starts.repeat(lengths)).tolist(), batch_labels.tolist()
        return [
            self._build_word_parse(tokens, heads[start:end], labels[start:end])
            for tokens, start, end in zip(tokenized, starts.tolist(), ends.tolist(), strict=True)
        ]

    def tokenize_sentence(self, words: Words) -> list[Token]:
        return [token for word in words for token in self._tokenize_word_cached(word)]

    def count_subword_tokens(self, words: Words) -> int:
        """Return the transformer's input length, so that sentences can be batched without padding."""
        encoder = self.nlp.get_pipe("transformer").model.get_ref("piece_encoder")
        return len(encoder.predict([self._build_doc(self.tokenize_sentence(words))])[0].data)

    def _tokenize_word(self, word: str) -> list[Token]:
        texts = [token.text for token in self.nlp.tokenizer(word)]
        return [(text, index == len(texts) - 1) for index, text in enumerate(texts)]

    def _build_doc(self, tokens: list[Token], **annotations: Any) -> Doc:
        texts, spaces = zip(*tokens, strict=True)
        return Doc(self.nlp.vocab, list(texts), list(spaces), **annotations)

    def _encode_with_spacy(self, sentences: list[list[Token]]) -> torch.Tensor:
        docs: Any = list(map(self._build_doc, sentences))
        for _, component in self.nlp.pipeline[: self.nlp.pipe_names.index("parser")]:
            component.set_annotations(docs, component.predict(docs))
        for layer in self.tok2vec_layers:
            docs = layer.predict(docs)
        return torch.from_numpy(np.concatenate(docs))

    def _build_word_parse(self, tokens: list[Token], heads: list[int], labels: list[str]) -> Parse:
        """Give each word the arc of its shallowest token that is not punctuation, such as "ran" in "ran,"."""
        # The transition system is projective, and encodes the true head of a crossing arc in its label.
        if DELIMITER in "".join(labels):
            doc = deprojectivize(self._build_doc(tokens, heads=heads, deps=labels))
            heads, labels = [token.head.i for token in doc], [token.dep_ for token in doc]

        def rank_token(index: int) -> tuple[bool, int]:
            return labels[index] == "punct", _compute_depth(heads, index)

        word_indices, word_start = [], 0
        head_tokens: list[int] = []
        for index, (_, is_word_end) in enumerate(tokens):
            word_indices.append(len(head_tokens) + 1)
            if is_word_end:
                is_single_token = index == word_start
                head_tokens.append(
                    index if is_single_token else min(range(word_start, index + 1), key=rank_token)
                )
                word_start = index + 1
        return Parse(
            tuple(word_indices[heads[index]] for index in head_tokens),
            tuple(labels[index] for index in head_tokens),
        )


@lru_cache(maxsize=2)
def load_parser(name: str, runtime: ParserRuntime = DEFAULT_RUNTIME) -> Parser:
    return Parser(load_pipeline(name), runtime)


def load_pipeline(name: str) -> Language:
    """Load the spaCy pipeline `name`, without the components that parsing does not need."""
    # spaCy imports curated_transformers for every pipeline. That library decorates one ordinary class with
    # torch.jit.script, which current torch lacks, and nothing here runs TorchScript.
    with patch.object(torch.jit, "script", lambda target: target, create=True):
        import curated_transformers.models.output  # noqa: F401
    return spacy.load(ensure_parser_directory(name), exclude=UNUSED_COMPONENTS)


def _configure_torch_module(module: torch.nn.Module, runtime: ParserRuntime) -> None:
    # spaCy's GPU support requires CuPy, but Thinc can read the outputs from any torch device.
    optimize_layers(module.to(runtime.device), runtime.use_bfloat16)
    module.register_forward_pre_hook(lambda _, inputs: tuple(tensor.to(runtime.device) for tensor in inputs))
    # Thinc restores training mode after each call, which would enable dropout in concurrent threads.
    for layer in module.modules():
        if isinstance(layer, torch.nn.Dropout):
            layer.p = 0.0


def _compute_depth(heads: list[int], index: int) -> int:
    depth = 0
    while heads[index] != index:
        index, depth = heads[index], depth + 1
    return depth
