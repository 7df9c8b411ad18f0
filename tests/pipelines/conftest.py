import os

import pytest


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
