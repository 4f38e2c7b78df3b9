"""The wheel, installed outside the checkout, makes a repo that runs."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_wheel_contains_everything_that_a_new_repo_needs(shell, tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    subprocess.run([*pip, "install", "--no-deps", "--target", tmp_path / "site", wheel], check=True)
    shell.environment["PYTHONPATH"] = str(tmp_path / "site")
    assert shell.run("python -c 'import gardenpath; print(gardenpath.__file__)'").startswith(str(tmp_path))

    installed = {path.name for path in (tmp_path / "site").iterdir() if not path.name.endswith("-info")}
    assert installed == {"bin", "gardenpath", "gardenpath_analysis"}

    shell.run("gardenpath init x && cd x")
    shell.use_one_small_model()
    assert "Public studies not in this repo" in shell.run("gardenpath run")
    assert (
        shell.run('gardenpath sql "SELECT count(DISTINCT sentence_id) AS n FROM word_surprisals"') == "n\n72"
    )
    assert str(tmp_path) not in (shell.directory / "dvc.lock").read_text()
