"""The one exception that users see."""

import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


class GardenpathError(Exception):
    """An error in the user's input or set-up. The message is one line, with the location and reason."""


@contextmanager
def report_user_code_errors(user_files: Iterable[Path]) -> Iterator[None]:
    """Report an exception that passed through one of `user_files` at its last line in that file."""
    try:
        yield
    except GardenpathError:
        raise
    except Exception as error:
        names = {path.resolve(): path for path in user_files}
        locations = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename:
            locations.append((error.filename, error.lineno))
        for file, line in reversed(locations):
            if name := names.get(Path(file).resolve()):
                raise GardenpathError(f"{name}, line {line}: {summarize_error(error)}") from error
        raise


def summarize_error(error: Exception) -> str:
    """Return the type of `error` and the first paragraph of its message, on one line."""
    return " ".join(f"{type(error).__name__}: {error}".partition("\n\n")[0].split())
