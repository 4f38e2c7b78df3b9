"""Records which models are completely downloaded, so that reloading one sends no request to the Hub.

The Hugging Face cache does not record this: a tokenizer whose files are missing loads as an empty tokenizer.
"""

import json
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from gardenpath.atomic import write_json


def record_download(model_id: str, commit: str) -> None:
    """Record the files in the model's cache directory. Call it after the model has loaded successfully."""
    if directory := _find_snapshot_directory(model_id, commit):
        with suppress(OSError):
            write_json(_get_record_path(directory), [path.name for path in directory.iterdir()])


def is_download_complete(model_id: str, commit: str) -> bool:
    if directory := _find_snapshot_directory(model_id, commit):
        with suppress(OSError, ValueError):
            file_names = json.loads(_get_record_path(directory).read_bytes())
            return all((directory / name).exists() for name in file_names)
    return False


def _find_snapshot_directory(model_id: str, commit: str) -> Path | None:
    if Path(model_id).is_dir():
        return None
    from huggingface_hub import try_to_load_from_cache

    config_path = try_to_load_from_cache(model_id, "config.json", revision=commit)
    return Path(config_path).parent if isinstance(config_path, str) else None


def _get_record_path(snapshot_directory: Path) -> Path:
    # store.keys imports Polars, which running a model from a local directory must not require.
    from gardenpath.store.keys import compute_digest

    return user_cache_path("gardenpath") / f"model-{compute_digest(str(snapshot_directory))}.json"
