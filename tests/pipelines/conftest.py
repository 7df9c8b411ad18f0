import os

import pytest

from tests.pipelines.servers import OFFLINE
from tests.pipelines.web_server import Site


@pytest.fixture
def src(tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    return folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture(autouse=True)
def no_fsync(monkeypatch):
    """These tests stop processes, not the power, and hundreds of runs would wait on the disk."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture
def site(src, monkeypatch):
    """A web server for the folder `src`."""
    for name, value in OFFLINE.items():
        monkeypatch.setenv(name, value)
    site = Site(src)
    yield site
    site.stop()
