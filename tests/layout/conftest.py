from pathlib import Path

import pytest

HERE = Path(__file__).parent


def pytest_collection_modifyitems(items):
    """`misses.txt` lists the invented layouts that are read wrongly. Their tests hold the right answer.

    Mend one with a feature, a cost or labels. Its test then fails as an unexpected pass, until its line is deleted.
    """
    misses = {f"tests/layout/{line}" for line in (HERE / "misses.txt").read_text(encoding="utf-8").splitlines()}
    for item in items:
        if item.nodeid in misses:
            item.add_marker(pytest.mark.xfail(reason="a known miss of the layout", raises=AssertionError, strict=True))
