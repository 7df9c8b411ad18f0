"""Footnotes and endnotes (17.11), whose numbers follow from the order in which they are cited."""

from collections import Counter
from functools import cached_property

from lexchunk.readers.markup.numerals import whole_number
from lexchunk.readers.word.elements import Element, W, child, children, value
from lexchunk.readers.word.number_formats import formatted
from lexchunk.readers.word.numbering import number_format
from lexchunk.readers.word.package import Package

_USUAL_FORMATS = {"footnote": "decimal", "endnote": "lowerRoman"}


class Notes:
    def __init__(self, package: Package) -> None:
        self.cited: list[tuple[str, Element]] = []
        """Each note that is shown, with its label, in the order of citation."""
        self._package = package
        self._notes: dict[tuple[str, str], Element] = {}
        self._unread = set(_USUAL_FORMATS)
        # A section's properties come at its end.
        sections = package.document.iter(W + "sectPr")
        self._sections = (section for section in sections if section.getparent().tag != W + "sectPrChange")
        self._section = next(self._sections, None)
        self._labels: dict[tuple[str, str], str] = {}
        self._counts = {scope: Counter[str]() for scope in ("continuous", "eachSect", "eachPage")}

    def end_section(self) -> None:
        self._section = next(self._sections, None)
        self._counts["eachSect"].clear()
        if value(self._section, "type") != "continuous":
            self.end_page()

    def end_page(self) -> None:
        self._counts["eachPage"].clear()

    def cite(self, kind: str, note_id: str, custom_mark: str | None, *, is_shown: bool) -> str | None:
        """The note's label. A note with a mark of its own, such as `*`, takes no number; a hidden one does."""
        key = kind, note_id
        if kind in self._unread:
            self._unread.remove(kind)
            self._notes |= {(kind, note.get(W + "id")): note for note in children(self._package.part(f"{kind}s"), kind)}
        if key in self._notes:
            note = self._notes.pop(key)
            self._labels[key] = self._next_number(kind) if custom_mark is None else custom_mark
            if is_shown:
                self.cited.append((self._labels[key], note))
        return self._labels.get(key)

    @cached_property
    def _usual(self) -> dict[str, Element | None]:
        settings = self._package.part("settings")
        return {kind: child(settings, f"{kind}Pr") for kind in _USUAL_FORMATS}

    def _next_number(self, kind: str) -> str:
        own, usual = child(self._section, f"{kind}Pr"), self._usual[kind]
        start, restart = (value(own, name) or value(usual, name) for name in ("numStart", "numRestart"))
        number = whole_number(start, 1) + self._counts.get(restart or "", self._counts["continuous"])[kind]
        for counts in self._counts.values():
            counts[kind] += 1
        return formatted(number, number_format(own) or number_format(usual) or _USUAL_FORMATS[kind])
