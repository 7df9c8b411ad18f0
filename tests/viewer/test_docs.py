import re
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "docs/inspecting.md"


@pytest.mark.parametrize("code", re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL))
def test_an_example_holds_what_it_asserts(code):
    assert "assert " in code
    exec(code, {})
