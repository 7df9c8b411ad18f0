"""Checks a chunked document against labelled probes. `benchmarks.structure` says what each kind of probe asks."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from enum import Enum
from itertools import islice
from typing import Any, NamedTuple

from benchmarks.files import Row
from lexchunk import Chunk, ChunkedDocument, Section

DOCUMENT_FIELDS = ("case_name", "citation", "court", "date_filed", "doc_type", "docket_number", "title")

_MUST_BE_UNBROKEN = ("whole", "body")
_WRONG_IF_LOST = (*_MUST_BE_UNBROKEN, "footnote", "note", "row")
_OPENING_LETTERS = 30
"""A probe that runs over a chunk's end is placed by this much of its start."""
_MOST_EXTRA_LETTERS = 59
"""What a title may have besides the labelled words, such as `CHAPTER IV`."""
_MOST_PAGES_SPANNED = 4
_SHORTEST_DOCKET = 4
_SHARED_WORDS, _SHORTEST_NAME = 0.8, 0.4
"""Two names agree if the shorter has this share of its words in the longer, and is at least this share as long."""
_MINOR_WORDS = frozenset("al and at co corp et for in inc llc ltd no of re the v vs".split())  # noqa: SIM905
_LIKE_TITLES = 0.8
_SHORTEST_PART_OF_TITLE, _SHORTEST_DOCUMENT_NAME = 4, 6
_RUN_IN_LETTERS, _LONGEST_LABEL, _FEWEST_LETTERS_AFTER = 40, 11, 9
"""A run-in title is known by its first letters, which may follow a label; and its line goes on after it."""
_KINDS_OF_PROVISION = ("article", "clause", "section")
_CONTENTS_TITLE = re.compile(r"\A(?:contents|index)\Z|tableof(?:authorities|citations|contents)")
_NAMED_TURN = r"\b(?P<name>(?:THE|MRS?\.|MSS?\.|GENERAL|JUDGE|(?:CHIEF )?JUSTICE) [A-Z][A-Z'’-]+):"
_TURN = re.compile(rf"{_NAMED_TURN}|(?<![.\w])(?P<letter>[AQ])[:.]?\s+(?=[A-Z\d]|\Z)")


class Verdict(Enum):
    RIGHT = "right"
    SILENT = "silent"
    """There is no label, or a true one that is less precise."""
    WRONG = "wrong"


def letters(text: str | None) -> str:
    """All that is compared: letters and digits, in lower case and without accents."""
    return "".join(_words(unicodedata.normalize("NFKD", text or ""))).lower()


def _words(*texts: str) -> list[str]:
    return re.findall(r"[^\W_]+", " ".join(texts))


def _verdict(is_right: bool, is_given: bool = True) -> Verdict:
    return Verdict.RIGHT if is_right else Verdict.WRONG if is_given else Verdict.SILENT


def _same(given: str | None, wanted: str) -> Verdict:
    return Verdict.SILENT if given is None else _verdict(letters(given) == letters(wanted))


class Examiner:
    """Gives the verdict on each probe of one document."""

    def __init__(self, document: ChunkedDocument) -> None:
        self.document = document
        self._letters = [letters(chunk.text) for chunk in document.chunks]

    def verdict(self, probe: Row) -> Verdict:
        kind = probe["kind"]
        if kind in DOCUMENT_FIELDS:
            return _field(kind, getattr(self.document, kind), probe["want"])
        text = letters(probe["text"])
        places = list(self.places(text))
        if kind == "absent":
            return _verdict(not places)
        if not places and kind not in _MUST_BE_UNBROKEN:
            places = list(self.places(text[:_OPENING_LETTERS]))
        if not places:
            return _verdict(False, kind in _WRONG_IF_LOST)
        verdicts = [_CHECKS[kind](place, probe["want"]) for place in places]
        return Verdict.RIGHT if Verdict.RIGHT in verdicts else verdicts[0]

    def places(self, text: str) -> Iterator[Place]:
        for chunk, held in zip(self.document.chunks, self._letters, strict=True):
            if text in held:
                yield Place(self, chunk, held.index(text))


class Place(NamedTuple):
    """Where a probe's text starts in one chunk."""

    examiner: Examiner
    chunk: Chunk
    letters_before: int

    def offset(self, text: str, spans: Sequence[tuple[int, int]]) -> int | None:
        """The place as an offset in `text`, whose `spans` hold the chunk."""
        offsets = (at for span in spans for at in range(*span) for _ in letters(text[at]))
        return next(islice(offsets, self.letters_before, None), None)

    def sections(self) -> list[Section]:
        """Those that hold the place, from the outermost inwards."""
        document = self.examiner.document
        if (at := self.offset(document.text, self.chunk.spans)) is None:
            return []
        around = (section for section in document.sections if section.start_char <= at < section.end_char)
        return sorted(around, key=lambda section: section.depth)


def _pinpoint(place: Place, designation: Sequence[str]) -> Verdict:
    innermost = next((section.designation for section in reversed(place.sections()) if section.designation), ())
    given, wanted = _words(*innermost), _words(*designation)
    if not wanted:  # The text is cited by its page.
        return _verdict(not (given and place.chunk.pinpoint))
    if any(one != other for one, other in zip(given, wanted, strict=False)):
        return Verdict.WRONG
    return Verdict.RIGHT if len(given) >= len(wanted) and place.chunk.pinpoint else Verdict.SILENT


def _heading(place: Place, heading: str) -> Verdict:
    path, wanted = place.chunk.section_path, letters(heading)
    # A run-in title is in the outline but not in the path.
    *outer, innermost = [letters(section.title) for section in place.sections()] or [""]
    titles = [*map(letters, path), innermost]
    titles += [title for title in outer if all(title not in listed for listed in titles)]
    matches = (
        at for at, title in enumerate(titles) if wanted in title and len(title) - len(wanted) <= _MOST_EXTRA_LETTERS
    )
    if (level := max(matches, default=None)) is None:
        return _verdict(False, bool(path))
    if any(_CONTENTS_TITLE.search(title) for title in titles[:level]):
        return Verdict.WRONG
    # The labelled heading is the innermost, so only a bare label or a run-in title, which stays in a chunk, may follow.
    deeper = filter(None, (letters("".join(title.split(" ")[1:])) for title in path[level + 1 :]))
    return _verdict(all(any(place.examiner.places(title)) for title in deeper))


def _path(place: Place, want: Row) -> Verdict:
    headings, matched = want["path"], 0
    names = [letters(name) for name in (want["title"], place.examiner.document.title)]
    names = [name for name in names if len(name) >= _SHORTEST_DOCUMENT_NAME]
    openings = list(map(letters, want["openings"]))
    for title in map(letters, place.chunk.section_path):
        later = (at for at, heading in enumerate(headings, 1) if at > matched and _names_heading(title, heading))
        if level := next(later, 0):
            matched = level
            continue
        names_document = not matched and any(title in name or name in title for name in names)
        # The labels may leave out a title that runs in with its text.
        runs_in = any(_opens(title, line) and len(line) - len(title) >= _FEWEST_LETTERS_AFTER for line in openings)
        if not (names_document or runs_in):
            return Verdict.WRONG
    missed = [heading for heading in headings[matched:] if not heading["run_in"]]
    # A chunk of several short provisions has their headings in its text.
    return _verdict(not missed or letters(missed[-1]["text"]) in letters(place.chunk.text), is_given=False)


def _names_heading(title: str, heading: Row) -> bool:
    """The title may lack the heading's label or subtitle."""
    printed = letters(heading["text"])
    if heading["run_in"]:
        return _opens(title, printed)
    is_part = title in printed if len(title) >= _SHORTEST_PART_OF_TITLE else printed.startswith(title)
    return is_part or SequenceMatcher(None, title, printed).ratio() > _LIKE_TITLES


def _opens(title: str, line: str) -> bool:
    return 0 <= line.find(title[:_RUN_IN_LETTERS]) <= _LONGEST_LABEL


def _link(place: Place, want: Row) -> Verdict:
    document, chunk, wanted = place.examiner.document, place.chunk, _words(*want["designation"])
    at = place._replace(letters_before=place.letters_before + want["at"]).offset(document.text, chunk.spans) or 0
    ids = {link.target for link in chunk.links if link.kind == "section" and link.start_char <= at < link.end_char}
    targets = [_numbers_of(section) for section in document.sections if section.section_id in ids]
    if not wanted:  # It mentions another instrument.
        return _verdict(not targets)
    is_false = any(target != wanted[: len(target)] for target in targets)
    return _verdict(any(target[: len(wanted)] == wanted for target in targets), is_false)


def _numbers_of(section: Section) -> list[str]:
    words = _words(*section.designation or [section.label or ""])
    return [word for word in words if word.lower() not in _KINDS_OF_PROVISION]


def _page_label(place: Place, label: str) -> Verdict:
    first, last = place.chunk.page_label_start or "", place.chunk.page_label_end or ""
    spanned = range(int(first), int(last)) if first.isdigit() and last.isdigit() else ()
    is_inside = len(spanned) <= _MOST_PAGES_SPANNED and label.isdigit() and int(label) in spanned
    return _verdict(is_inside or letters(label) in (letters(first), letters(last)), bool(first))


def _line(place: Place, number: str) -> Verdict:
    chunk = place.chunk
    if chunk.line_start is None or chunk.line_end is None:
        return Verdict.SILENT
    bounds = chunk.line_start <= int(number), int(number) <= chunk.line_end
    turns_page = chunk.page_start != chunk.page_end or chunk.page_label_start != chunk.page_label_end
    return _verdict(any(bounds) if turns_page else all(bounds))


def _speaker(place: Place, name: str) -> Verdict:
    """The column names whoever speaks first, so a later turn that is printed in the chunk overrides it."""
    text, speaker = place.chunk.text, place.chunk.speaker
    for turn in _TURN.finditer(text[: place.offset(text, [(0, len(text))])] + " "):
        speaker = turn["name"] or turn["letter"]
    return _same(speaker, name)


def _footnote(place: Place, label: str) -> Verdict:
    return _verdict(place.chunk.role == "footnote" and letters(place.chunk.footnote_label) == letters(label))


def _row(place: Place, cell: Sequence[str]) -> Verdict:
    value, header = cell
    text = letters(place.chunk.text)
    return _verdict(letters(value) in text and letters(header) in letters(place.chunk.context) + text)


_CHECKS: dict[str, Callable[[Place, Any], Verdict]] = {
    "whole": lambda place, _: Verdict.RIGHT,
    "body": lambda place, _: _verdict(place.chunk.role == "body"),
    "note": lambda place, _: _verdict(place.chunk.role == "footnote"),
    "footnote": _footnote,
    "path": _path,
    "link": _link,
    "pinpoint": _pinpoint,
    "heading": _heading,
    "page_label": _page_label,
    "line": _line,
    "speaker": _speaker,
    "opinion_part": lambda place, part: _same(place.chunk.opinion_part, part),
    "row": _row,
}
KINDS = ("absent", *_CHECKS, *DOCUMENT_FIELDS)


def _field(name: str, value: object, wanted: str | None) -> Verdict:
    if value is None:
        return Verdict.RIGHT if wanted is None else Verdict.SILENT
    if wanted is None:
        return Verdict.WRONG
    if name in ("date_filed", "doc_type"):
        return _same(str(value), wanted)
    if name in ("docket_number", "citation"):
        given, docket = letters(str(value)), letters(wanted)
        return _verdict(docket in given or (given in docket and len(given) >= _SHORTEST_DOCKET))
    ours, theirs = (set(map(letters, _words(text))) - _MINOR_WORDS for text in (str(value), wanted))
    shorter, longer = sorted((len(ours), len(theirs)))
    if len(ours & theirs) < _SHARED_WORDS * shorter:
        return Verdict.WRONG
    return _verdict(shorter >= _SHORTEST_NAME * longer, is_given=len(str(value)) >= len(wanted))
