"""Runs Python's cycle collector less often during work that allocates millions of objects and no cycles."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# At the default of a few hundred, collections take a fifth of the time to import torch and transformers.
OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


@contextmanager
def reduce_garbage_collection() -> Iterator[None]:
    previous_threshold = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*previous_threshold)
