"""Runs the commands that the docs give, in a real shell."""

import os
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest
import yaml

DOCS = Path(__file__).parents[2] / "docs"
SMALL_MODEL = {"distilgpt2": {"id": "distilbert/distilgpt2"}}


class Shell:
    """Keeps its working directory from one script to the next, as a user's terminal does."""

    def __init__(self, directory):
        self.directory = directory
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith(("AWS_", "GIT_"))
        }
        self.environment |= {
            "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]),
            "DVC_NO_ANALYTICS": "1",
            "DVC_SITE_CACHE_DIR": str(directory / "dvc-site-cache"),
        }
        for role in ("AUTHOR", "COMMITTER"):
            self.environment |= {f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.org"}

    def run(self, script):
        """Return the standard output of `script`. Any command that fails fails the test."""
        result = subprocess.run(
            ["bash", "-ec", f"{script}\npwd"],
            cwd=self.directory,
            env=self.environment,
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, f"{script}\n{result.stderr[-3000:]}"
        *output, directory = result.stdout.splitlines()
        self.directory = Path(directory)
        return "\n".join(output)

    @staticmethod
    def read_code_blocks(page, language="sh"):
        text = (DOCS / page).read_text(encoding="utf-8")
        return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)

    def use_one_small_model(self):
        path = self.directory / "params.yaml"
        params = yaml.safe_load(path.read_text())
        for name, section in params.items():
            if "models" in section:
                section["models"] = SMALL_MODEL if name == "surprisal" else {}
        params["analysis"] |= {"bootstrap_samples": 200, "reference_model": "distilbert/distilgpt2"}
        path.write_text(yaml.safe_dump(params, sort_keys=False))


@pytest.fixture
def shell(tmp_path):
    return Shell(tmp_path)
