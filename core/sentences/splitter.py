"""Finds where the sentences of one unwrapped paragraph start."""

from __future__ import annotations

import re
from functools import lru_cache

from lexchunk.sentences.vocabulary import ABBREVIATIONS, LEADING, NUMBERED, STARTERS, spellings

STOP = re.compile(r"""[.!?](?<![.!?].)[.!?]*+["'”’)\]]*+(?:\d{1,3}(?<!\d\.\d)|\[\d+\])?\ ++(?=["“‘(\[]*+([A-Z]\w*+))""")


class Splitter:
    def __init__(self, abbreviations: tuple[str, ...] = ()) -> None:
        self._leading = LEADING | spellings(word.rstrip(".") for word in abbreviations)

    def starts(self, paragraph: str) -> list[int]:
        starts = [0]
        for stop in STOP.finditer(paragraph):
            at = stop.start()
            word = paragraph[paragraph.rfind(" ", 0, at) + 1 : at].lstrip("([“\"")
            if word in self._leading or (at - starts[-1] < 4 and word not in ("Id", "No")):
                continue
            if stop[1] in STARTERS or not (len(word) == 1 or "." in word or word in ABBREVIATIONS):
                starts.append(stop.end())
        return starts

    def ends_in_abbreviation(self, text: str) -> bool:
        word = text[-40:].rpartition(" ")[2].lstrip("([“\"")
        if not word.endswith("."):
            return False
        word = word[:-1]
        return word in self._leading or word in ABBREVIATIONS or word in NUMBERED or (len(word) == 1 and word.isalpha())

    def is_boundary(self, before: str, after: str) -> bool:
        before = before[-200:]
        return len(before) + 1 in self.starts(f"{before} {after[:100]}")


@lru_cache(maxsize=16)
def splitter_for(abbreviations: tuple[str, ...]) -> Splitter:
    return Splitter(abbreviations)
