"""Puts the letters of a line with right-to-left text in the order in which they are read, by where they stand."""

import re
import unicodedata
from itertools import groupby

RIGHT_TO_LEFT = re.compile("[\u05d0-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc]")
_KINDS = {"L": "L", "R": "R", "AL": "R", "EN": "9", "AN": "9", "CS": ",", "ES": ",", "ET": "%"}
_NUMBER = "%*9+(?:,9+)*%*"
_LATIN_RUN = re.compile(f"(?:L|{_NUMBER}(?=,*L))[^R]*(?<=[L9])|L|{_NUMBER}")
"""Latin words, with what lies between them and the figures after them; or a number."""
_RIGHT_TO_LEFT_RUN = re.compile("R[^L]*R|R")
_SPELT_FORWARDS = ("لا", "لأ", "لإ", "لآ", "الله")
_BRACKETS = {"(": "()", ")": "()", "[": "[]", "]": "[]", "«": "«»", "»": "«»"}
_SPACE = 0.15
"""A wider gap than this share of the line's height is a space."""


def reading_order(text: str, spans: list[list[float]], is_mostly_latin: bool) -> tuple[str, list[int]]:
    """The line, and the index in `text` of each of its characters. A span is a character's left, right and height."""
    glyphs = _glyphs(text, spans)
    kinds = "".join(_KINDS.get(unicodedata.bidirectional(text[glyph[0]]), "-") if glyph else " " for glyph in glyphs)
    order = list(range(len(glyphs)))
    is_latin = is_mostly_latin and kinds.count("L") > kinds.count("R")
    for start, end in [run.span() for run in _RIGHT_TO_LEFT_RUN.finditer(kinds)] if is_latin else [(0, len(kinds))]:
        for run in _LATIN_RUN.finditer(kinds, start, end):
            order[run.start() : run.end()] = order[run.start() : run.end()][::-1]
        order[start:end] = order[start:end][::-1]
    indexes = [index for at in order for index in glyphs[at] or [-1]]
    line = "".join(text[index] if index >= 0 else " " for index in indexes)
    return re.sub(r"[()\[\]«»]", _facing, line), indexes


def _glyphs(text: str, spans: list[list[float]]) -> list[list[int]]:
    """From left to right, the characters of each glyph with its vowel marks. An empty one is a space."""
    inked = [index for index, character in enumerate(text) if not character.isspace()]
    marks = {index for index in inked if unicodedata.combining(text[index])}
    letters = [index for index in inked if index not in marks] or inked
    glyphs = [list(group) for _, group in groupby(letters, spans.__getitem__)]
    for glyph in glyphs:  # pdfium turns round the letters of a ligature too.
        if RIGHT_TO_LEFT.match(text[glyph[0]]) and "".join(text[index] for index in glyph) not in _SPELT_FORWARDS:
            glyph.reverse()
    glyphs.sort(key=lambda glyph: sum(spans[glyph[0]][:2]))
    for mark in sorted(marks.difference(letters)):
        min(glyphs, key=lambda glyph: abs(sum(spans[glyph[0]][:2]) - sum(spans[mark][:2]))).append(mark)
    spaced: list[list[int]] = []
    for glyph in glyphs:
        (left, _, height), before = spans[glyph[0]], spaced[-1] if spaced else glyph
        between = text[min(max(before), max(glyph)) + 1 : max(min(before), min(glyph))]
        is_spaced = between.isspace() or left - spans[before[0]][1] > _SPACE * height
        spaced += [[], glyph] if is_spaced else [glyph]
    return spaced


def _facing(bracket: re.Match[str]) -> str:
    """Some PDFs name a mirrored bracket by its shape, and some by its meaning. It faces the word that it touches."""
    before, after = bracket.string[: bracket.start()][-1:], bracket.string[bracket.end() :][:1]
    if after.isalnum() and not before.strip():
        return _BRACKETS[bracket[0]][0]
    return _BRACKETS[bracket[0]][1] if before.strip() and not after.isalnum() else bracket[0]
