"""A list of English words, in lower case."""

from functools import cache
from importlib import resources


@cache
def english() -> frozenset[str]:
    text = resources.files("lexchunk.text").joinpath("words.txt").read_text(encoding="utf-8")
    return frozenset(text[text.index("\n", text.rindex("#")) :].split())  # The words follow its notice.
