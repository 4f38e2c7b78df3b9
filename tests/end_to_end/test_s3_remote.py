"""The commands of docs/sharing.md, against an S3-compatible server on loopback and against a directory."""

import shutil
import subprocess

import boto3
import pytest
from moto.server import ThreadedMotoServer

QUERY = 'gardenpath sql "SELECT model, count(*), max(surprisal_bits) FROM word_surprisals GROUP BY model"'
AWS = {
    "AWS_ACCESS_KEY_ID": "dummy",
    "AWS_SECRET_ACCESS_KEY": "dummy",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "NO_PROXY": "127.0.0.1",
    "no_proxy": "127.0.0.1",
}


@pytest.fixture
def s3(shell, monkeypatch, tmp_path):
    # An empty file keeps the developer's own AWS settings out.
    empty = tmp_path / "aws-settings"
    empty.touch()
    settings = AWS | dict.fromkeys(["AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"], str(empty))
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    server = ThreadedMotoServer(ip_address="127.0.0.1", port=0, verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    shell.environment |= settings | {"AWS_ENDPOINT_URL": endpoint}
    client = boto3.client("s3", endpoint_url=endpoint)
    client.create_bucket(Bucket="my-bucket")
    yield client
    server.stop()


@pytest.mark.slow
def test_clone_builds_from_the_remote_without_a_model(shell, s3, tmp_path):
    add_directory_remote, add_s3_remote, set_endpoint, publish, clone, *_ = shell.read_code_blocks(
        "sharing.md"
    )
    shell.run("gardenpath init author && cd author")
    shell.use_one_small_model()
    shell.run(add_s3_remote + set_endpoint.replace("https://s3.example.edu", s3.meta.endpoint_url) + publish)
    assert s3.list_objects_v2(Bucket="my-bucket", Prefix="comma-study/")["KeyCount"] > 0
    expected_rows = shell.run(QUERY)
    assert "distilbert/distilgpt2" in expected_rows

    # With no model cache and no network for it, loading a model would fail.
    no_models = tmp_path / "no-models"
    shell.environment |= {"HF_HOME": str(no_models), "HF_HUB_CACHE": str(no_models), "HF_HUB_OFFLINE": "1"}
    shell.environment["REPOSITORY"] = str(shell.directory)
    shell.directory = tmp_path
    assert "starter," in shell.run(clone)
    assert shell.run(QUERY) == expected_rows
    assert (shell.directory / "results" / "report.html").exists()

    # The colleague moves the repo to a directory remote, which another clone can use alone.
    remote_directory = tmp_path / "lab-drive"
    shell.run(
        "dvc remote remove lab\n"
        + add_directory_remote.replace("/mnt/lab/comma-study", str(remote_directory))
    )
    shell.run("dvc push && git commit -qam 'Use the lab drive'")
    shell.run("git clone -q . ../third && git clone -q . ../fourth && cd ../third && dvc pull")
    shell.run("diff -r data ../author/data && diff -r results/measures ../author/results/measures")

    shutil.rmtree(remote_directory)
    fourth = tmp_path / "fourth"
    failed = subprocess.run(
        ["gardenpath", "run"], cwd=fourth, env=shell.environment, capture_output=True, text=True
    )
    assert failed.returncode == 1 and "`dvc pull` failed" in failed.stderr
    assert not (fourth / "data").exists()
