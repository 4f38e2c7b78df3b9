import pytest

from sharing.clones import copy_shared_repo, create_shared_repo


@pytest.fixture(scope="package")
def shared_repo(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "Test")
            patch.setenv(f"GIT_{role}_EMAIL", "test@example.org")
        patch.setenv("GIT_EDITOR", "true")
        patch.setenv("DVC_SITE_CACHE_DIR", str(tmp_path_factory.mktemp("dvc-site-cache")))
        create_shared_repo(directory := tmp_path_factory.mktemp("shared"))
        yield directory


@pytest.fixture
def clones(shared_repo, tmp_path):
    return copy_shared_repo(shared_repo, tmp_path)


@pytest.fixture
def author(clones):
    return clones[0]


@pytest.fixture
def colleague(clones):
    return clones[1]
