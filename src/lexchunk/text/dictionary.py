"""A list of English words, in lower case."""

from functools import cache
from importlib import resources


@cache
def english() -> frozenset[str]:
    lines = resources.files("lexchunk.text").joinpath("words.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(line for line in lines if line[0] != "#")
