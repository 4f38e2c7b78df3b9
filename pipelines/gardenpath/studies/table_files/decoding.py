"""Reads a file within the size limit, and detects its text encoding."""

import io
from pathlib import Path

from gardenpath.errors import GardenpathError

MAX_FILE_BYTES = 1_000_000_000
ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1252", "cp1250", "cp1251", "mac-roman", "gb18030", "cp932"),
]


def decode_file(path: Path) -> tuple[str, str]:
    """Return the text of `path`, with universal newlines, and the name of its encoding."""
    import chardet

    content = read_bytes(path)
    detection = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)
    encoding = detection["encoding"] or "ascii"
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding).read(), encoding
    except UnicodeError:
        raise GardenpathError(f"{path}: is not text in a supported encoding; save it as UTF-8") from None


def read_text(path: Path) -> str:
    return decode_file(path)[0]


def read_bytes(path: Path, byte_count: int = -1) -> bytes:
    """Return the first `byte_count` bytes of `path`, or all of them by default."""
    if not path.exists():
        raise GardenpathError(f"{path}: no such file")
    if path.is_dir():
        raise GardenpathError(f"{path}: is a directory, not a file")
    validate_size(path.stat().st_size, path)
    try:
        with path.open("rb") as file:
            return file.read(byte_count)
    except OSError as error:
        raise GardenpathError(f"{path}: {error.strerror}") from None


def validate_readable(path: Path) -> None:
    """Raise an error unless `path` is a readable file within the size limit."""
    read_bytes(path, 0)


def validate_size(byte_count: int, path: Path) -> None:
    if byte_count > MAX_FILE_BYTES:
        raise GardenpathError(
            f"{path}: has {byte_count:,} bytes and the limit is {MAX_FILE_BYTES:,}; split it"
        )
