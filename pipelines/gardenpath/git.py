"""Runs git."""

import subprocess
from pathlib import Path


def run_git(directory: Path, *arguments: str, input_text: str = "") -> str:
    """Return the standard output of git in `directory`, or "" if git fails or is not installed."""
    try:
        result = subprocess.run(
            ["git", *arguments], cwd=directory, input=input_text.encode(), capture_output=True, check=False
        )
    except FileNotFoundError:
        return ""
    return "" if result.returncode else result.stdout.decode(errors="replace")
