import shutil

import polars as pl
import pytest

from gardenpath.errors import GardenpathError
from gardenpath.importing import add
from gardenpath.studies.read import read_study


class Importer:
    """Imports files into the study `mine` of a temporary repo at `root`."""

    def __init__(self, root):
        self.root, self.data_directory, self.file_count = root, root / "data", 0

    def __call__(self, *contents, **options):
        self.summary = add(list(map(self.write_file, contents)), "mine", self.data_directory, **options)
        self.study = read_study(self.data_directory / "mine")
        return self.study

    def write_file(self, content):
        """Return a path for `content`: a path, CSV text, a list of rows, or a file name and its content."""
        if isinstance(content, tuple):
            name, text = content
            (self.root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
            return self.root / name
        if isinstance(content, list):
            content = pl.DataFrame(content, infer_schema_length=None).write_csv()
        if not isinstance(content, str):
            return content
        self.file_count += 1
        path = self.root / f"file{self.file_count}.csv"
        path.write_text(content)
        return path

    def get_rows(self, table, *columns):
        return self.study.tables[table].select(columns).rows()

    def read_stored_files(self):
        return {path: path.is_file() and path.read_bytes() for path in self.data_directory.rglob("*")}

    def read_stored_text(self):
        return b"".join(filter(None, self.read_stored_files().values())).decode()

    def delete_key(self):
        shutil.rmtree(self.root / ".participant-keys")

    def assert_rejects(self, message_pattern, *contents, **options):
        """Assert that the import raises a one-line error, and leaves the data directory unchanged."""
        stored_files = self.read_stored_files()
        with pytest.raises(GardenpathError, match=message_pattern) as error_info:
            self(*contents, **options)
        assert "\n" not in str(error_info.value)
        assert self.read_stored_files() == stored_files


@pytest.fixture
def importer(tmp_path):
    return Importer(tmp_path)
