"""Groups inputs of similar length into batches, and runs them on all CPU cores or on the accelerator."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import torch

# On a CPU, small batches stay in cache and need little padding.
MAX_CPU_BATCH_TOKENS = 512
# Below this size, loading the weights from memory takes longer than the arithmetic.
MIN_CPU_BATCH_TOKENS = 128
ACCELERATOR_BATCH_TOKENS = 16_384
# The GIL serializes further threads, so any further cores are used for intra-op parallelism.
MAX_THREADS = 8


def run_batched[Item, Result](
    process_batch: Callable[[list[Item]], Sequence[Result]],
    items: Sequence[Item],
    lengths: Sequence[int],
    device: torch.device,
) -> list[Result]:
    """Call `process_batch` on batches of `items`, and return one result per item, in the order of `items`.

    `lengths` has each item's token count. A batch that runs out of memory is split in half and retried.
    """
    is_cpu = device.type == "cpu"
    batches = _split_into_batches(lengths, is_cpu)

    def run_batch(indices: list[int]) -> list[Result]:
        try:
            with torch.inference_mode():
                return list(process_batch([items[index] for index in indices]))
        except _get_memory_error_types(device):
            if len(indices) == 1:
                raise
        # Retry outside the handler, whose traceback references the failed batch's tensors.
        middle = len(indices) // 2
        return run_batch(indices[:middle]) + run_batch(indices[middle:])

    outputs = map_in_threads(run_batch, batches) if is_cpu else [run_batch(batch) for batch in batches]
    results = dict(zip(chain.from_iterable(batches), chain.from_iterable(outputs), strict=True))
    return [results[index] for index in range(len(items))]


def map_in_threads[Item, Result](function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Call `function` on several `items` concurrently, with one thread per item.

    With intra-op parallelism instead, all threads wait for the slowest, so one busy core stalls them.
    """
    core_count = torch.get_num_threads()
    thread_count = min(core_count, len(items), MAX_THREADS)
    if thread_count <= 1:
        return [function(item) for item in items]
    pool = ThreadPoolExecutor(
        thread_count, initializer=_set_intra_op_threads, initargs=(core_count // thread_count,)
    )
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(core_count)


def pad_sequences(sequences: Sequence[Sequence[int]], device: torch.device) -> torch.Tensor:
    """Pad with zeros on the right, whatever the tokenizer's side, so positions don't depend on the batch."""
    width = max(map(len, sequences))
    return torch.tensor([[*row, *[0] * (width - len(row))] for row in sequences], device=device)


def build_padded_inputs(sequences: Sequence[Sequence[int]], device: torch.device) -> dict[str, torch.Tensor]:
    return {
        "input_ids": pad_sequences(sequences, device),
        "attention_mask": pad_sequences([[1] * len(row) for row in sequences], device),
    }


def _get_memory_error_types(device: torch.device) -> tuple[type[Exception], ...]:
    """Return the exception types after which a batch is split and retried.

    The MPS allocator raises a generic RuntimeError. An unrelated RuntimeError is raised again once the batch
    has a single item.
    """
    return MemoryError, RuntimeError if device.type == "mps" else torch.OutOfMemoryError


def _set_intra_op_threads(thread_count: int) -> None:
    # torch initializes a thread on first use, which would overwrite the count. Reading it forces that now.
    torch.get_num_threads()
    torch.set_num_threads(thread_count)


def _compute_cpu_batch_tokens(remaining_tokens: int) -> int:
    """Return the next batch's padded size. The last batches are smaller, so that threads finish together."""
    if remaining_tokens < 2 * MIN_CPU_BATCH_TOKENS:
        return MAX_CPU_BATCH_TOKENS
    tokens_per_thread = remaining_tokens // min(torch.get_num_threads(), MAX_THREADS)
    return min(MAX_CPU_BATCH_TOKENS, max(MIN_CPU_BATCH_TOKENS, tokens_per_thread))


def _split_into_batches(lengths: Sequence[int], is_cpu: bool) -> list[list[int]]:
    """Return batches of indices into `lengths`, longest first."""
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    batches, start, remaining_tokens = [], 0, sum(lengths)
    while start < len(order):
        batch_tokens = _compute_cpu_batch_tokens(remaining_tokens) if is_cpu else ACCELERATOR_BATCH_TOKENS
        batch_size = max(1, batch_tokens // max(1, lengths[order[start]]))
        batch = order[start : start + batch_size]
        batches.append(batch)
        start += len(batch)
        remaining_tokens -= sum(lengths[index] for index in batch)
    return batches
