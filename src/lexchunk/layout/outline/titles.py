"""The words of a title, as `section_path` shows them."""

from __future__ import annotations

import re

from lexchunk.layout import run_in
from lexchunk.layout.outline.body import Body
from lexchunk.layout.outline.entries import Title
from lexchunk.layout.passage import offset_in, position_in
from lexchunk.text import prose
from lexchunk.text.characters import final_text
from lexchunk.text.dictionary import english

_BROKEN_WORD = re.compile(r"([A-Za-z]+)[-\xad] ([A-Za-z]+)")
_NOTE_MARKER = re.compile(r"\[\d{1,3}\]$")
_ENCLOSED = re.compile(r"\([A-Z][a-z][^().]{3,80}\)")
"""`Article 1 (Definitions)`"""
_MOST_PLAIN_WORDS = 8


def as_title(text: str) -> str:
    """A word that a line end broke is mended, and a note's marker left off."""
    text = final_text(text.replace("\t", " "))
    if "- " in text:
        text = _BROKEN_WORD.sub(
            lambda m: m[1] + m[2] if (m[1] + m[2]).lower() in english() else m[0].replace(" ", ""), text
        )
    return _NOTE_MARKER.sub("", text) or text if text[-1:] == "]" else text


def _bare(words: str) -> str:
    words = words.strip()
    return as_title(words[1:-1] if _ENCLOSED.fullmatch(words) else words).rstrip(" .:—–-")


def whole_title(body: Body, index: int, first: int, start: int, sureness: float) -> Title:
    """The whole passage. Its label, if it has one, takes `first` to `start`."""
    text = " ".join([line.text for line in body.passages[index].lines])
    return Title(_bare(text[start:]), as_title(text[first:]).removesuffix("—"), body.ends[index], False, sureness)


def run_in_title(body: Body, index: int, first: int, start: int, found: run_in.RunIn, sureness: float) -> Title:
    passage = body.passages[index]
    head, end = passage.head, offset_in(passage.lines, found.end)
    return Title(_bare(head[start : found.stop]), _bare(head[first : found.stop]), end, True, sureness)


def inner_run_in(body: Body, index: int, start: int) -> run_in.RunIn:
    """The title of a line's second label, which the scorer doesn't see: `(b) Fees.—(1) In general.—The…`."""
    passage = body.passages[index]
    for mark in body.titles.get(index, ()):
        if position_in(passage.lines, mark.start) <= start + 1 < (stop := position_in(passage.lines, mark.end)):
            return run_in.marked_run_in(passage.head, stop, run_in.DECLARED)
    found = run_in.worded_run_in(passage.head, start, is_labelled=False)
    words = passage.head[start : found.stop]
    is_phrase = found.sign == run_in.DASH or (found.sign == run_in.STOP and words.count(" ") < _MOST_PLAIN_WORDS)
    return found if is_phrase and not prose.has_verb(words) and len(prose.last_word(words)) > 2 else run_in.NONE
