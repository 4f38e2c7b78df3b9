"""The download path, against a server on the loopback interface."""

import hashlib
import io
import tarfile
import tempfile
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import polars as pl
import pytest

from gardenpath.errors import GardenpathError
from gardenpath.studies.fetch import STUDY_NAMES, compute_tables_sha256, fetch_studies
from gardenpath.studies.public import source
from gardenpath.studies.public.catalogue import PUBLIC_STUDIES
from gardenpath.studies.public.source import PublicStudy, Source, read_archive
from gardenpath.studies.read import read_study
from gardenpath.studies.write import build_study

RAW_CSV = b"item,recruitment_id\n1,SECRET\n"
FILE_PATH, ARCHIVE_PATH = "/file/owner/repo/abc/raw%20data/items.csv", "/archive/owner/texts/def"


def create_archive(text):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, content in {"../ignored.bin": b"\xff", "texts-def/one.txt": text}.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def convert_files(files):
    ((name, text),) = read_archive(files["texts"], "*.txt")
    sentences = pl.read_csv(files["items"]).select("item", condition=pl.lit(name), sentence=pl.lit(text))
    return {"sentences": sentences}


def build_response(body):
    return f"HTTP/1.0 200 OK\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requested_paths.append(self.path)
        self.wfile.write(self.server.responses.get(self.path, b""))


@pytest.fixture
def server(monkeypatch, tmp_path):
    """Serve a synthetic study as `sap`. Any other request gets its connection closed."""
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.requested_paths, server.responses = (
        [],
        {FILE_PATH: build_response(RAW_CSV), ARCHIVE_PATH: build_response(create_archive(b"Otters swim."))},
    )
    base_url = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setattr(source, "FILE_URL", base_url + "/file/{repo}/{commit}/{path}")
    monkeypatch.setattr(source, "ARCHIVE_URL", base_url + "/archive/{repo}/{commit}")
    monkeypatch.delenv("GARDENPATH_SOURCES", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    expected = {"sentences": pl.DataFrame({"item": "1", "condition": "one", "sentence": "Otters swim."})}
    sources = {
        "items": Source("owner/repo", "abc", "raw data/items.csv", hashlib.sha256(RAW_CSV).hexdigest()),
        "texts": Source("owner/texts", "def"),
    }
    study = PublicStudy(
        {}, sources, convert_files, compute_tables_sha256(build_study(tmp_path / "sap", {}, expected))
    )
    monkeypatch.setitem(PUBLIC_STUDIES, "sap", study)
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield server
    server.shutdown()
    server.server_close()


def list_files(directory):
    return sorted(path.relative_to(directory).as_posix() for path in directory.rglob("*") if path.is_file())


def test_fetch_writes_converted_study_and_deletes_raw_files(server, tmp_path, capsys):
    assert fetch_studies(["sap"], tmp_path / "data") == {}
    assert list_files(tmp_path) == ["data/sap/sentences.csv", "data/sap/study.yaml"]
    assert read_study(tmp_path / "data/sap").tables["sentences"]["sentence"].to_list() == ["Otters swim."]
    output = capsys.readouterr()
    assert output.out == ""
    assert "downloading owner/repo/raw data/items.csv" in output.err


@pytest.mark.parametrize(
    ("path", "response", "reason"),
    [
        (FILE_PATH, build_response(RAW_CSV)[:-5], "was interrupted"),
        (FILE_PATH, b"HTTP/1.0 200 OK\r\n\r\n" + RAW_CSV[:-5], "its SHA-256 differs"),
        (FILE_PATH, build_response(b"<html>Sign in to this network</html>"), "its SHA-256 differs"),
        (FILE_PATH, b"HTTP/1.0 404 Not Found\r\n\r\n", "404"),
        (FILE_PATH, b"HTTP/1.0 429 Too Many Requests\r\n\r\n", "429"),
        (
            ARCHIVE_PATH,
            b"HTTP/1.0 200 OK\r\n\r\n" + create_archive(b"Otters swim.")[:60],
            "can't be converted",
        ),
        (ARCHIVE_PATH, build_response(b"<html>Sign in to this network</html>"), "can't be converted"),
        (ARCHIVE_PATH, build_response(create_archive(b"Otters dive.")), "the converted tables' SHA-256"),
    ],
    ids=[
        "truncated",
        "truncated without length",
        "captive portal",
        "404",
        "429",
        "truncated archive",
        "captive portal for archive",
        "different archive",
    ],
)
def test_invalid_response_writes_nothing_and_retry_succeeds(server, tmp_path, path, response, reason):
    valid_responses = dict(server.responses)
    server.responses[path] = response
    failures = fetch_studies(["sap"], tmp_path / "data")
    assert reason in failures["sap"]
    assert "\n" not in failures["sap"]
    assert list_files(tmp_path) == []
    server.responses = valid_responses
    assert fetch_studies(["sap"], tmp_path / "data") == {}


def test_unreachable_host_is_requested_once_and_starter_is_written(server, tmp_path):
    failures = fetch_studies([], tmp_path / "data")
    assert {"starter", *failures} == set(STUDY_NAMES)
    assert all("can't be reached" in reason for reason in failures.values())
    assert len(server.requested_paths) == 1
    assert [path.name for path in (tmp_path / "data").iterdir()] == ["starter"]


def test_source_of_two_studies_is_downloaded_once(server, tmp_path, monkeypatch):
    monkeypatch.setitem(
        PUBLIC_STUDIES, "fang2021", replace(PUBLIC_STUDIES["sap"], settings={"title": "Other"})
    )
    assert fetch_studies(["sap", "fang2021"], tmp_path / "data") == {}
    assert server.requested_paths == [FILE_PATH, ARCHIVE_PATH]


def test_existing_study_is_not_overwritten(server, study_directory):
    directory = study_directory.rename(study_directory.with_name("sap"))
    assert fetch_studies(["sap"], directory.parent) == {}
    assert read_study(directory).settings.title == "Small"
    assert server.requested_paths == []


def test_local_copy_can_be_relative_and_pseudonymised(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GARDENPATH_SOURCES", "copy")
    assert "items.csv is missing" in fetch_studies(["sap"], tmp_path / "data")["sap"]
    (tmp_path / "copy/owner/repo/raw data").mkdir(parents=True)
    (tmp_path / "copy/owner/repo/raw data/items.csv").write_bytes(RAW_CSV.replace(b"SECRET", b"id0"))
    (tmp_path / "copy/owner/texts.tar.gz").write_bytes(create_archive(b"Otters swim."))
    assert fetch_studies(["sap"], tmp_path / "data") == {}
    assert server.requested_paths == []


def test_unknown_name_is_rejected_before_any_write(tmp_path):
    with pytest.raises(GardenpathError, match="no study named 'sapp'"):
        fetch_studies(["starter", "sapp"], tmp_path)
    assert list_files(tmp_path) == []
