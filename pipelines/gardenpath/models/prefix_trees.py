"""Packs token sequences into prefix trees, so that a causal model computes a shared prefix once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import torch


class Query(NamedTuple):
    """Requests a next-token prediction after each of the last `len(targets)` of `tokens`."""

    tokens: Sequence[int]
    targets: Sequence[int]


class TreeQuery(NamedTuple):
    """A query inside a tree: the node that predicts each of its targets."""

    query_index: int
    nodes: list[int]
    targets: Sequence[int]


@dataclass
class PrefixTree:
    """A prefix tree, flattened in depth-first order into one input sequence."""

    tokens: list[int] = field(default_factory=list)
    depths: list[int] = field(default_factory=list)
    queries: list[TreeQuery] = field(default_factory=list)

    def build_attention_mask(self, width: int) -> torch.Tensor:
        """Return a `width` by `width` boolean mask in which each node attends to itself and its ancestors.

        A node's descendants are the nodes that follow it, up to the next node of equal or smaller depth.
        """
        depths = torch.tensor(self.depths + [0] * (width - len(self.depths)))
        is_later = torch.ones(width, width, dtype=torch.bool).tril(-1)
        is_past_subtree = ((depths[:, None] <= depths) & is_later).cumsum(0) > 0
        return ~is_past_subtree & ~is_later.T


def build_prefix_trees(queries: Sequence[Query], max_nodes: int) -> list[PrefixTree]:
    """Pack `queries` into trees of at most `max_nodes` nodes. A longer query gets a separate tree."""
    trees: list[PrefixTree] = []
    path: list[int] = []
    # In sorted order, a sequence shares its longest prefix with its predecessor, whose nodes are `path`.
    for query_index in sorted(range(len(queries)), key=lambda index: list(queries[index].tokens)):
        tokens, targets = queries[query_index]
        common_length = 0
        for node, token in zip(path, tokens, strict=False):
            if trees[-1].tokens[node] != token:
                break
            common_length += 1
        if not trees or len(trees[-1].tokens) + len(tokens) - common_length > max_nodes:
            trees.append(PrefixTree())
            common_length = 0
        tree = trees[-1]
        first_new_node = len(tree.tokens)
        tree.tokens += tokens[common_length:]
        tree.depths += range(common_length, len(tokens))
        path = [*path[:common_length], *range(first_new_node, len(tree.tokens))]
        tree.queries.append(TreeQuery(query_index, path[len(path) - len(targets) :], targets))
    return trees
