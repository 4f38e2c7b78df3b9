"""Creates an analysis repo. It holds only the user's files: the analysis code stays in the package."""

import shutil
import subprocess
from pathlib import Path

from gardenpath import layout
from gardenpath.errors import GardenpathError
from gardenpath.repo.data import synchronize_data
from gardenpath.repo.dvc_command import run_dvc
from gardenpath.studies.fetch import fetch_studies

TEMPLATE_FILES = (layout.PIPELINE, layout.PARAMS, ".dvcignore")
README = Path(__file__).with_name("README.md")
DVC_CONFIG = "[core]\n    analytics = false\n    check_update = false\n"
GIT_IGNORED = "/data\n/results/\n/dvc_plots/\n/.venv/\n__pycache__/\n"


def init(folder: str | Path) -> Path:
    """Create an analysis repo, with git, DVC, the pipeline's files and the starter study.

    Args:
        folder: The directory of the repo. It is created if it does not exist.

    Returns:
        The absolute path of the repo.

    Raises:
        GardenpathError: `folder` already has one of the repo's files, or git is not installed.

    Example:
        repo = gardenpath.init("my-study")
    """
    repo = Path(folder).resolve()
    for name in (*TEMPLATE_FILES, layout.DATA, ".dvc"):
        if (repo / name).exists():
            raise GardenpathError(f"{repo / name} already exists; init overwrites nothing")
    if not shutil.which("git"):
        raise GardenpathError("git is not installed, and DVC needs it")
    repo.mkdir(parents=True, exist_ok=True)
    for name in TEMPLATE_FILES:
        shutil.copyfile(layout.TEMPLATE / name, repo / name)
    if not (repo / README.name).exists():
        shutil.copyfile(README, repo / README.name)
    with (repo / ".gitignore").open("a", encoding="utf-8") as gitignore:
        gitignore.write(f"\n{GIT_IGNORED}" if gitignore.tell() else GIT_IGNORED)
    subprocess.run(["git", "init", "--quiet"], cwd=repo, check=True)
    fetch_studies(["starter"], repo / layout.DATA)

    run_dvc(repo, "init", "--quiet")
    (repo / ".dvc" / "config").write_text(DVC_CONFIG, encoding="utf-8")
    run_dvc(repo, "add", "--quiet", str(layout.DATA))
    synchronize_data(repo)
    return repo
