"""A spaCy parser's transition system, vectorized over sentences. spaCy calls a transition a move.

The system is non-monotonic arc-eager (Honnibal and Johnson 2015). Each text is forced to be one sentence,
because the parser would otherwise avoid a garden path by starting a second one. The BREAK move is therefore
never allowed, and the same few array operations apply the next move to every sentence.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from gardenpath.errors import GardenpathError
from gardenpath.models.hardware import FastLinear
from gardenpath.models.parser_encoder import convert_linear, get_parameter

SHIFT, REDUCE, LEFT, RIGHT, BREAK = range(5)
MOVE_TYPES = {"S": SHIFT, "D": REDUCE, "L": LEFT, "R": RIGHT, "B": BREAK}
FEATURE_COUNT = 8
# Added to the score of a move that never occurred in training, so it is used only if no other is allowed.
UNSEEN_MOVE_PENALTY = -1e30


class TransitionSystem:
    def __init__(self, parser: Any) -> None:
        _, lower, upper = parser.model.layers
        if lower.get_dim("nF") != FEATURE_COUNT or "subtok" in parser.labels:
            raise GardenpathError(
                f"unsupported parser architecture: expected {FEATURE_COUNT} state features and no `subtok` "
                "label, as in spaCy's official pipelines"
            )
        weights, padding = get_parameter(lower, "W"), get_parameter(lower, "pad")[0]
        self.maxout_size = lower.get_dim("nP")
        # A feature is a token's vector with one extra element, which is 1 if the token does not exist.
        weights = torch.cat([weights, padding[..., None]], -1).permute(2, 1, 0, 3)
        self.lower = FastLinear(weights.flatten(2).flatten(0, 1), get_parameter(lower, "b").T.flatten())
        self.upper = convert_linear(upper) if parser.model.attrs["has_upper"] else torch.nn.Identity()
        names = [parser.moves.get_class_name(move).partition("-") for move in range(parser.moves.n_moves)]
        self.move_types = np.array([MOVE_TYPES[move_type] for move_type, _, _ in names])
        self.labels = np.array([*(label for _, _, label in names), "ROOT"], dtype=object)
        # The row index is a bit mask of the allowed move types.
        is_allowed = np.arange(2**BREAK)[:, None] >> self.move_types & 1
        self.penalties = np.where(is_allowed, 0, -np.inf).astype(np.float32)
        self.penalties[:, list(parser.model.attrs["unseen_classes"])] += UNSEEN_MOVE_PENALTY

    def __call__(self, vectors: torch.Tensor, lengths: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """Return each token's head, as an index into `vectors`, and its label. The head of a root is itself.

        `vectors` has the tokens of all sentences, and `lengths` has the sentences' token counts.
        """
        null = len(vectors)
        feature_table = torch.nn.functional.pad(vectors, (0, 1, 0, 1))
        feature_table[null, -1] = 1
        ends = np.cumsum(lengths)
        # Each sentence's stack and buffer are linked lists of tokens, which start at its `top` and `front`.
        top, front = np.full(len(ends), null), ends - lengths
        next_in_stack, next_in_buffer = np.full(null + 1, null), np.arange(1, null + 2)
        next_in_buffer[ends - 1] = next_in_buffer[null] = null
        last_left_child, last_right_child, previous_sibling = np.full((3, null + 1), null)
        heads, arc_moves = np.arange(null + 1), np.full(null + 1, -1)
        was_unshifted = np.zeros(null + 1, dtype=bool)
        while len(top):
            stack_second, buffer_second = next_in_stack[top], next_in_buffer[front]
            features = [front, buffer_second, top, stack_second, next_in_stack[stack_second]]
            features += [last_left_child[front], last_left_child[top], last_right_child[top]]
            has_top, has_front = top != null, front != null
            can_shift = ~has_top | (buffer_second != null) & ~was_unshifted[front]
            can_reduce = has_top & (~has_front | (stack_second != null))
            can_attach = has_top & has_front
            allowed_types = (
                can_shift << SHIFT | can_reduce << REDUCE | can_attach << LEFT | can_attach << RIGHT
            )
            scores = self._score_moves(feature_table, np.stack(features, 1))
            moves = (scores + self.penalties[allowed_types]).argmax(1)
            move_types, has_head = self.move_types[moves], heads[top] != top

            is_left, is_right = move_types == LEFT, move_types == RIGHT
            # A left arc may replace the head that a right arc assigned.
            reattached = top[is_left & has_head]
            last_right_child[heads[reattached]] = previous_sibling[reattached]
            child, parent = top[is_left], front[is_left]
            heads[child], arc_moves[child] = parent, moves[is_left]
            last_left_child[parent], was_unshifted[parent] = child, False
            child, parent = front[is_right], top[is_right]
            heads[child], arc_moves[child] = parent, moves[is_right]
            previous_sibling[child] = last_right_child[parent]
            last_right_child[parent] = child

            is_push = is_right | (move_types == SHIFT)
            is_unshift = (move_types == REDUCE) & ~has_head & (stack_second != null)
            next_in_stack[front[is_push]] = top[is_push]
            next_in_buffer[top[is_unshift]], was_unshifted[top[is_unshift]] = front[is_unshift], True
            top, front = (
                np.where(is_push, front, stack_second),
                np.select([is_push, is_unshift], [buffer_second, top], front),
            )
            is_unfinished = (top != null) | (front != null)
            top, front = top[is_unfinished], front[is_unfinished]
        return heads[:null], self.labels[arc_moves[:null]]

    def _score_moves(self, feature_table: torch.Tensor, token_indices: np.ndarray) -> np.ndarray:
        features = feature_table.index_select(0, torch.from_numpy(token_indices.ravel()))
        hidden = (
            self.lower(features.view(len(token_indices), -1)).unflatten(1, (self.maxout_size, -1)).amax(1)
        )
        return self.upper(hidden).numpy()
