"""Fetches the public studies' raw files, from GitHub at a pinned commit or from a local copy."""

import os
import sys
import tarfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote, urlsplit

import polars as pl

from gardenpath.errors import GardenpathError

SOURCES_VARIABLE = "GARDENPATH_SOURCES"
FILE_URL = "https://raw.githubusercontent.com/{repo}/{commit}/{path}"
ARCHIVE_URL = "https://codeload.github.com/{repo}/tar.gz/{commit}"
CONNECT_TIMEOUT_SECONDS = 5
READ_TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class Source:
    """A file in a GitHub commit, or without `path` the commit's archive, whose bytes are not stable."""

    repo: str
    commit: str
    path: str | None = None
    sha256: str | None = None

    @property
    def url(self) -> str:
        template = FILE_URL if self.path else ARCHIVE_URL
        return template.format(repo=self.repo, commit=self.commit, path=quote(self.path or ""))

    @property
    def local_name(self) -> str:
        return f"{self.repo}/{self.path}" if self.path else f"{self.repo}.tar.gz"


@dataclass(frozen=True)
class PublicStudy:
    """A catalogue entry. `convert` takes the local path of each of `sources`, and returns the tables."""

    settings: dict[str, Any]
    sources: dict[str, Source]
    convert: Callable[[dict[str, Path]], dict[str, pl.DataFrame]]
    tables_sha256: str


@dataclass
class RawFileCache:
    """Downloads in `directory`, which the caller must delete, since raw files contain recruitment ids."""

    directory: Path
    unreachable_hosts: set[str] = field(default_factory=set)

    def fetch_file(self, source: Source) -> Path:
        """Return a local path for `source`, downloading it unless GARDENPATH_SOURCES is set."""
        if not (local_directory := os.environ.get(SOURCES_VARIABLE)):
            return self._download_file(source)
        # A local copy may be pseudonymised, so only the converted tables' hash can verify it.
        path = Path(local_directory).expanduser() / source.local_name
        if not path.is_file():
            raise GardenpathError(f"{path} is missing ({SOURCES_VARIABLE} is set, so nothing is downloaded)")
        return path

    def _download_file(self, source: Source) -> Path:
        import pooch
        import requests

        host, path = urlsplit(source.url).netloc, self.directory / source.local_name
        unreachable_message = (
            f"{host} can't be reached; check the connection, or set {SOURCES_VARIABLE} to a local copy"
        )
        if host in self.unreachable_hosts:
            raise GardenpathError(unreachable_message)
        if not path.exists():
            print(f"  downloading {source.local_name}", file=sys.stderr)
        pooch.get_logger().setLevel("WARNING")
        downloader = pooch.HTTPDownloader(
            sys.stderr.isatty(), timeout=(CONNECT_TIMEOUT_SECONDS, READ_TIMEOUT_SECONDS)
        )
        try:
            pooch.retrieve(source.url, source.sha256, path.name, path.parent, downloader=downloader)
        except requests.ConnectionError, requests.Timeout:
            self.unreachable_hosts.add(host)
            raise GardenpathError(unreachable_message) from None
        except requests.HTTPError as error:
            raise GardenpathError(f"the download failed: {error}") from None
        except requests.RequestException:
            raise GardenpathError(f"the download of {source.url} was interrupted; try again") from None
        except ValueError:
            raise GardenpathError(
                f"{source.url} is not the pinned file: its SHA-256 differs from {source.sha256}"
            ) from None
        return path


def read_archive(archive: Path, pattern: str) -> Iterator[tuple[str, str]]:
    """Yield the stem and text of each member whose path matches `pattern`, without extracting to disk."""
    with tarfile.open(archive, "r|gz") as members:
        for member in members:
            if (
                member.isfile()
                and fnmatchcase(member.name, pattern)
                and (file := members.extractfile(member))
            ):
                yield PurePosixPath(member.name).stem, file.read().decode()
