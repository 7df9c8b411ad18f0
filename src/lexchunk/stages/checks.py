"""The issues that a chunk can have."""

import re
from collections.abc import Sequence

from lexchunk.layout.pages.own_headers import occurrences
from lexchunk.model.stages import OwnHeader, Paragraph, Window
from lexchunk.stages.rows import rows_in
from lexchunk.text import prose

_OPENERS = re.compile(rf"[{prose.OPENERS}\s]*")
_BAD_FIRST = ".!?,;:-"
_OPENING_WORDS = prose.words(
    """The This These Those That There Under However Although Because Accordingly Therefore Moreover Thus
    Furthermore When While After Before If It We He She They In On For As At But Pursuant Since"""
)
# "it involved Under the terms". Words that start sentences but no names, between two lower-case words.
_SPLICE = re.compile(
    rf"""[{"".join({word[0] for word in _OPENING_WORDS})}] (?<=[a-z]{{2}}\ .)
    (?: {"|".join(f"(?<={word[0]}){word[1:]}" for word in _OPENING_WORDS)} ) ,? \ + (?!re\b) [a-z]""",
    re.VERBOSE,
)


def issues_of(window: Window, paragraph: Paragraph, headers: Sequence[OwnHeader], min_chars: int) -> tuple[str, ...]:
    _, edges, sentences, first, stop, text, _, _, _ = window
    if not text:
        return ()
    cut_before = first and sentences[first - 1] == sentences[first]
    cut_after = stop < len(sentences) and sentences[stop - 1] == sentences[stop]
    # A row is no sentence. Nor are a mail's headers, sign-off and one-line answers.
    rows = paragraph.rows and rows_in(paragraph, edges[first], edges[stop])
    is_mail = paragraph.place.quote_depth is not None
    issues = []
    if not (text[0].isupper() or cut_before or is_mail or (rows and rows[0].start_char <= edges[first])):
        may_be_lower_case = paragraph.is_provision and not first  # as a statute's definition is
        if not may_be_lower_case and _starts_badly(text):
            issues.append("bad_start")
    if headers and holds_header(text, headers):
        issues.append("embedded_header")
    if not (cut_after or (rows and rows[-1].end_char + 1 >= edges[stop])):
        if text[-1] != "." and not is_mail and _ends_badly(text):
            issues.append("bad_end")
        if _dangles(text) or _has_splice(paragraph.text, edges[stop - 1] + 3, edges[stop]):
            issues.append("incomplete_sentence")
    if cut_before or cut_after:
        issues.append("sentence_cut")
    elif len(text) < min_chars:
        is_complete = paragraph.is_provision or is_mail or paragraph.place.role == "footnote"
        if not is_complete or stop - first < len(sentences):
            issues.append("too_short")
    return tuple(issues)


def holds_header(text: str, headers: Sequence[OwnHeader]) -> bool:
    return any(header.opening in text and any(occurrences(header, text)) for header in headers)


def _has_splice(text: str, start: int, end: int) -> bool:
    """Another sentence begins inside this one. Not after a capitalised word: `Judging Under the Act` is a title."""
    while match := _SPLICE.search(text, start, end):
        at, start = match.span()
        if prose.last_word(text[max(0, at - 30) : at - 1]).islower():
            return True
    return False


def _starts_badly(text: str) -> bool:
    start = _OPENERS.match(text).end()  # type: ignore[union-attr]
    if label := prose.LIST_LABEL.match(text) or prose.LIST_LABEL.match(text, start):
        first = text[label.end() : label.end() + 1]
        return first != "" and first in _BAD_FIRST
    first = text[start : start + 1]
    return first.islower() or (first != "" and first in _BAD_FIRST)


def _ends_badly(text: str) -> bool:
    """A dash on its own ends the words of a speaker who was interrupted."""
    return not (
        text.endswith(" -") or prose.ends_closed(text) or prose.ends_lead_in(text) or prose.ends_list_item(text)
    )


def _dangles(text: str) -> bool:
    """`agreed to.` ends a sentence; `agreed to` and `agreed to...` don't."""
    if text[-1] == ".":
        return text[-3:] == "..." and prose.last_word(text[:-3]) in prose.DANGLING_WORDS
    return prose.last_word(text) in prose.DANGLING_WORDS and not prose.ends_list_item(text)
