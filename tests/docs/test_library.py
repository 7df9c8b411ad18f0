"""The first example on each of these pages runs as it stands."""

import re

import pytest

from tests.conftest import ROOT


@pytest.mark.parametrize(
    ("page", "shown"), [("library.md", "<ChunkedDocument contract.txt"), ("beam.md", "<Chunk opinion.txt")]
)
def test_the_first_example(page, shown, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)[0], {})
    assert shown in capsys.readouterr().out
