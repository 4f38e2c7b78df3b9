"""Runs DVC in a repo, and edits its files."""

import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gardenpath.atomic import replace_atomically
from gardenpath.errors import GardenpathError

# By default, glibc's allocator returns each batch's memory to the kernel, and faults it in again by page.
GLIBC_TUNABLES = (
    "glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold=0x2000000:glibc.malloc.trim_threshold=0x10000000"
)


def run_dvc(repo: Path, *arguments: str) -> None:
    """Run DVC with `arguments` in `repo`. Its stages use this gardenpath, even if it is not on the PATH."""
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    command = [sys.executable, "-m", "dvc", *arguments]
    environment = {"GLIBC_TUNABLES": GLIBC_TUNABLES, **os.environ, "PATH": path, "DVC_NO_ANALYTICS": "1"}
    # DVC's output is progress information, so it goes to the standard error.
    if subprocess.run(command, cwd=repo, env=environment, stdout=2, check=False).returncode:
        raise GardenpathError(f"`dvc {arguments[0]}` failed, for the reason above")


@contextmanager
def edit_dvc_file(path: Path) -> Iterator[dict[str, Any]]:
    """Yield the content of a YAML file of DVC's, and then save it atomically with its comments."""
    from dvc.utils.serialize import modify_yaml

    with (
        replace_atomically(path) as temporary_path,
        modify_yaml(shutil.copy(path, temporary_path)) as content,
    ):
        yield content
