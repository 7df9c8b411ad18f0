"""Chunks as lines of text. The only escapes that reach the terminal are our own colours."""

from __future__ import annotations

import os
import re
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TextIO

from lexchunk.display.strings import counted, printable
from lexchunk.model.rows import Chunk, ChunkedDocument, Section
from lexchunk.report.validation import severity_of
from lexchunk.text import prose
from lexchunk.viewer import labels

COLOURS = {"bold": "1", "faint": "2", "match": "1;33", "critical": "31", "high": "33", "medium": "2"}
INDENT = "    "
WIDEST = 120

_WORD, _COLOUR = re.compile(" ?[^ ]+| "), re.compile(r"\x1b\[[0-9;]+m")


@dataclass(frozen=True, slots=True)
class Terminal:
    colour: bool = False
    width: int | None = None
    """None leaves lines unwrapped, for `grep`."""

    @classmethod
    def of(cls, stream: TextIO) -> Terminal:
        if not stream.isatty():
            return cls()
        colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        return cls(colour, min(max(shutil.get_terminal_size().columns, 20), WIDEST))

    def paint(self, text: str, style: str) -> str:
        text = printable(text)
        return f"\x1b[{COLOURS[style]}m{text}\x1b[0m" if self.colour and text else text

    def highlight(self, text: str, ranges: Sequence[tuple[int, int]]) -> str:
        """Without colour, a match stands between asterisks."""
        parts, at = [], 0
        for start, end in ranges:
            match = text[start:end] if self.colour else f"**{text[start:end]}**"
            parts += [printable(text[at:start]), self.paint(match, "match")]
            at = end
        return "".join(parts) + printable(text[at:])

    def indented(self, painted: str) -> list[str]:
        """Wrap between words. `textwrap` would count our colour codes as text."""
        lines, used = [INDENT], len(INDENT)
        for word in _WORD.findall(painted):
            size = len(_COLOUR.sub("", word))
            if self.width and used > len(INDENT) and used + size > self.width:
                lines.append(INDENT)
                word, size, used = word.lstrip(" "), size - 1, len(INDENT)
            lines[-1] += word
            used += size
        return lines


def document_lines(document: ChunkedDocument, terminal: Terminal, only: int | None = None) -> Iterator[str]:
    """The whole document, or its name and `only` the chunk with that number."""
    yield terminal.paint(labels.name_of(document), "bold")
    if facts := labels.facts(document):
        yield printable(" · ".join(facts))
    yield " · ".join(labels.figures(document))
    if document.sections and only is None:
        yield from ("", terminal.paint("Outline", "bold"), *map(printable, _outline_lines(document.sections)))
    numbers = labels.chunk_numbers(document)
    for number, chunk in enumerate(document.chunks, 1):
        if only in (None, number):
            yield from _chunk_lines(number, chunk, terminal)
            if links := _links(document.text, chunk, numbers):
                yield from terminal.indented(terminal.paint(f"Links: {links}", "faint"))
    if only is None and (reasons := Counter(removal.reason for removal in document.removed)):
        listed = ", ".join(f"{count:,} {reason}" for reason, count in reasons.most_common())
        yield ""
        yield terminal.paint(f"{counted(reasons.total(), 'removal')}: {listed}", "faint")


def _outline_lines(sections: Sequence[Section]) -> Iterator[str]:
    """Neighbours that have no title and no children share a line: `(a) … (f)`."""
    parents = {section.parent_id for section in sections}

    def line_of(section: Section) -> tuple[str | None, str | None]:
        has_own_line = section.title or section.section_id in parents
        return section.parent_id, section.section_id if has_own_line else None

    for _, run in groupby(sections, line_of):
        first, *others = run
        last = f" … {labels.heading(others[-1])}" if others else ""
        yield f"{INDENT}{'  ' * first.depth}{labels.heading(first)}{last}"


def _chunk_lines(number: int, chunk: Chunk, terminal: Terminal) -> Iterator[str]:
    about = [*labels.whereabouts(labels.row_of(chunk)), labels.subject(chunk)]
    size = labels.size(chunk) + ", overlaps the one before" * (chunk.overlap_with is not None)
    title = terminal.paint(f"[{number}] {' · '.join(filter(None, about))}".rstrip(), "bold")
    issues = (terminal.paint(f"!{code}", severity_of(code)) for code in chunk.issues)
    yield from ("", " ".join([title, terminal.paint(f"({size})", "faint"), *issues]))
    if chunk.context:
        yield from terminal.indented(terminal.paint(f"Context: {prose.squeeze(chunk.context)}", "faint"))
    for line in chunk.text.split("\n"):
        yield from terminal.indented(printable(line, keep="\t"))
    if chunk.cite_as:
        yield from terminal.indented(terminal.paint(f"Cite as: {chunk.cite_as}", "faint"))


def _links(text: str, chunk: Chunk, numbers: Mapping[str, int]) -> str:
    """`Section 8.4 → [12]; Id. → 550 U.S. 544`."""
    shown = []
    for kind, start, end, target in chunk.links or ():
        words = "note " * (kind == "note") + prose.squeeze(text[start:end])
        if kind == "citation":
            shown.append(words if words == target else f"{words} → {target}")
        elif target in numbers:
            shown.append(f"{words} → [{numbers[target]}]")
    return "; ".join(dict.fromkeys(shown))


def write_lines(lines: Iterable[str], stream: TextIO) -> None:
    """Write to a stream that may not be UTF-8."""
    encoding = stream.encoding or "utf-8"
    for line in lines:
        stream.write(line.encode(encoding, "backslashreplace").decode(encoding) + "\n")
    stream.flush()
