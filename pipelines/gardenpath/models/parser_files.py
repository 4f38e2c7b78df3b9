"""Locates a spaCy pipeline's directory, and downloads its official conda-forge build on first use."""

import asyncio
import re
import shutil
import sys
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock
from platformdirs import user_cache_path
from rich.console import Console

from gardenpath.errors import GardenpathError

if TYPE_CHECKING:
    from rattler import RepoDataRecord

PIPELINE_VERSION = "3.8.0"
PIPELINE_NAME = re.compile(r"[a-z]{2,3}_(core|dep)_(web|news)_(sm|md|lg|trf)")


def validate_parser_name(name: str) -> str:
    if not PIPELINE_NAME.fullmatch(name):
        raise ValueError(f"{name!r} is not the name of a spaCy pipeline, such as en_core_web_sm")
    return name


def is_transformer(name: str) -> bool:
    return name.endswith("_trf")


def ensure_parser_directory(name: str) -> Path:
    """Return the directory of the pipeline `name`, downloading it if necessary.

    An installed package takes precedence, because conda-forge does not have every language.
    """
    directory_name = f"{name}-{PIPELINE_VERSION}"
    origin = getattr(find_spec(name), "origin", None)
    if origin and (directory := Path(origin).parent / directory_name).is_dir():
        return directory
    cache_directory = user_cache_path("gardenpath", ensure_exists=True)
    directory = cache_directory / directory_name
    with FileLock(cache_directory / f"{name}.lock"):
        if not directory.exists():
            download_directory = cache_directory / f"{name}.partial"
            shutil.rmtree(download_directory, ignore_errors=True)
            _run_coroutine(_download_package(name, download_directory))
            next(download_directory.rglob(f"{directory_name}/config.cfg")).parent.rename(directory)
            shutil.rmtree(download_directory)
    return directory


def check_parser_exists(name: str) -> None:
    """Raise GardenpathError unless the pipeline `name` is installed, cached or available on conda-forge."""
    if not find_spec(name) and not (user_cache_path("gardenpath") / f"{name}-{PIPELINE_VERSION}").exists():
        _run_coroutine(_find_package(name))


def _run_coroutine(coroutine: Coroutine[None, None, object]) -> None:
    # Use a separate thread, because a notebook's main thread already runs an event loop.
    with ThreadPoolExecutor(1) as executor:
        executor.submit(asyncio.run, coroutine).result()


async def _find_package(name: str) -> "RepoDataRecord":
    from rattler import Gateway

    try:
        records = await Gateway().query(
            ["conda-forge"], ["noarch"], [f"spacy-model-{name} =={PIPELINE_VERSION}"], recursive=False
        )
    except Exception as error:
        raise GardenpathError(
            f"parser {name}: cannot download it, because conda-forge is unreachable"
        ) from error
    if not records[0]:
        raise GardenpathError(
            f"parser {name}: conda-forge has no version {PIPELINE_VERSION}; "
            f"try `python -m spacy download {name}`"
        )
    return records[0][0]


async def _download_package(name: str, output_directory: Path) -> None:
    from rattler import Client
    from rattler.package_streaming import download_and_extract

    package = await _find_package(name)
    print(f"Downloading {name} ({(package.size or 0) // 10**6} MB)", file=sys.stderr)
    with Console(stderr=True).status(name):
        try:
            await download_and_extract(Client(), package.url, output_directory, package.sha256)
        except Exception as error:
            raise GardenpathError(f"parser {name}: the download failed; try again") from error
