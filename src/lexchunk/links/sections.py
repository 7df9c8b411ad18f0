"""Which of a document's own sections each reference means. Where that is in doubt, it means none."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import repeat
from operator import attrgetter

from lexchunk.links.mentions import (
    PROVISIONS,
    SCHEDULES,
    SUBDIVISIONS,
    Mention,
    Number,
    find_mentions,
    kind_of,
    steps_of,
)
from lexchunk.links.ownership import Ownership, is_court_paper
from lexchunk.links.provisions import Provisions
from lexchunk.model.outline import ROOT
from lexchunk.model.rows import Link, Section
from lexchunk.model.stages import Frame, Repaired
from lexchunk.text import prose
from lexchunk.text.roman import ROMANS

_INTERCHANGEABLE = SUBDIVISIONS | {"section", "clause", "article"}
_MAIN_KINDS: dict[str | None, frozenset[str]] = {"statute": frozenset({"section"}), "regulation": PROVISIONS}
"""In legislation, these mean the main text also when a schedule says them."""
_OTHER_NUMERAL = {roman.upper(): str(value) for roman, value in ROMANS.items()}
_OTHER_NUMERAL |= {value: roman for roman, value in _OTHER_NUMERAL.items()}
_INLINE_LABEL = re.compile(r" \((\w{1,4})\) ")
_SPACE = re.compile(r"\s*")
_REACH = 10_000
"""How far a label that runs on in the text is looked for."""
_FEWEST_LABELS = 3
_LONG_COUNT = ("15",)
"""A count that gets this far is seldom a list's."""
_LONGEST_HEADING = 150
_MOST_NAMESAKES = 50
_LONGEST_CHAIN = 8


def section_links(frame: Frame, repaired: Repaired, provisions: Provisions) -> list[Link]:
    """The references in the text, and the links that its markup declares, which win where the two disagree."""
    declared = list(_declared(frame, repaired, provisions))
    found = dict.fromkeys(declared)
    if any(provisions.numbers) and (mentions := find_mentions(repaired, is_court_paper(frame, provisions))):
        resolver = _Resolver(frame, repaired, provisions, mentions)
        for mention in mentions:
            sections = resolver.resolve(mention)
            # A drafter may number `Section 2.2 of the Disclosure Schedule` with a field for this document's 2.2.
            is_foreign = not sections and (mention.owner or "").startswith(("other", "the "))
            for number, section in zip(mention.numbers, sections or repeat(ROOT), strict=False):
                first = bisect_right(declared, number.start, key=attrgetter("end_char"))
                fields = declared[first : bisect_left(declared, number.end, key=attrgetter("start_char"))]
                around = [provisions.sections[above].section_id for above in provisions.around(section)]
                if is_foreign or all(field.target in around for field in fields):  # `6.2(a)` says more than `6.2`
                    for field in fields:
                        found.pop(field, None)
                    if around:
                        found[Link("section", number.start, number.end, around[0])] = None
    return list(found)


def _declared(frame: Frame, repaired: Repaired, provisions: Provisions) -> Iterator[Link]:
    """A link counts if its words give its target's number or title: a field may be stale, or repeat a party's name."""
    marks, text = frame.source.marks, frame.source.text
    anchors = {mark.label: mark.start for mark in marks if mark.kind == "anchor"}
    links = [mark for mark in marks if mark.kind == "link" and mark.label in anchors]
    reached = -1
    positions = repaired.positions([(link.start, link.end - 1) for link in links]).tolist() if links else []
    for (start, last), link in sorted(zip(positions, links, strict=True)):
        section = provisions.index.at(_SPACE.match(text, anchors[link.label]).end())  # type: ignore[union-attr]
        if section != ROOT and reached < start <= last:
            end = last + 1
            words, title = repaired.text[start:end], provisions.sections[section].title or ""
            number = provisions.numbers[section]
            if (number and steps_of(words)[-1:] == number[-1:]) or (title and title.lower() in words.lower()):
                reached = last
                yield Link("section", start, end, provisions.sections[section].section_id)


def _has_text(section: Section) -> bool:
    """It is more than a heading, as an entry in a list of the schedules is not."""
    return section.end_char - section.start_char > _LONGEST_HEADING


class _Resolver:
    def __init__(self, frame: Frame, repaired: Repaired, provisions: Provisions, mentions: Sequence[Mention]) -> None:
        self._frame, self._repaired, self._provisions, self._index = frame, repaired, provisions, provisions.index
        self._ownership = Ownership(frame, repaired, provisions, mentions)
        self._labels = Counter(
            (kind, schedule)
            for kind, schedule, section in zip(provisions.kinds, provisions.schedules, frame.sections, strict=False)
            if kind or (len(section.designation) == 1 and section.title)
        )
        self._paragraphed = {
            provisions.schedules[self._index.at(repaired.offset(mention.start))]
            for mention in mentions
            if mention.kind == "paragraph" and mention.numbers[0].head
        }
        """Schedules whose own provisions are paragraphs, so that a clause is one of the main text."""

    def resolve(self, mention: Mention, depth: int = 0) -> list[int]:
        """The section that each of its numbers means, or `ROOT`. It is empty if none can be ours."""
        owner, offset = mention.owner or "", self._repaired.offset(mention.start)
        if mention.within:
            outer = self.resolve(mention.within, depth + 1) if depth < _LONGEST_CHAIN else []
            is_one = len(outer) == 1 and outer[0] != ROOT
            return [self._inside(outer[0], mention, number) for number in mention.numbers] if is_one else []
        here = self._index.at(offset)
        is_label = here != ROOT and self._index.sections[here].start_char == offset
        if is_label or not self._ownership.is_ours(mention, offset):
            return []
        if owner.startswith("the "):  # `of the Agreement`, said in a schedule
            here = ROOT
        elif (kind := kind_of(owner.removeprefix("this "))) and kind not in SUBDIVISIONS:  # `of this Article`
            scope = self._provisions.enclosing(here, kind)
            found = [self._inside(scope, mention, number) for number in mention.numbers]
            if max(found) > scope != ROOT:
                return found
        return [self._find(here, mention, number) for number in mention.numbers]

    def _find(self, here: int, mention: Mention, number: Number) -> int:
        if not number.head and mention.kind != "recital":
            return self._relative(here, mention, number)
        if mention.kind in SUBDIVISIONS and number.head == 1:  # `paragraph 2`, in an article
            provision = self._provisions.enclosing(here, "section")
            if provision != ROOT and (kind := self._provisions.kinds[provision]) in PROVISIONS:
                child = self._child(provision, number.steps[0])
                if child != ROOT and len(self._provisions.numbers[child]) == 1:
                    return self._descend(child, number, 1)
                if kind == "article" and self._frame.doc_type != "contract":
                    return ROOT
        return self._absolute(here, mention, number)

    def _relative(self, here: int, mention: Mention, number: Number) -> int:
        """`paragraph (b)` is the nearest (b) within the provision, unless this very paragraph has one in its text."""
        repaired, step = self._repaired, number.steps[0]
        top = self._provisions.enclosing(here, "section")
        scopes = [scope for scope in self._provisions.around(here) if scope >= top]
        for scope in reversed(scopes) if mention.kind == "subsection" else scopes:
            if (child := self._child(scope, step)) != ROOT:
                start = max(repaired.starts[repaired.paragraph_at(number.start)], number.start - _REACH)
                for label in reversed([*_INLINE_LABEL.finditer(repaired.text, start, mention.start)]):
                    if label[1] == step and not kind_of(prose.last_word(repaired.text[start : label.start()])):
                        is_child = self._index.at(repaired.offset(label.start(1))) == child
                        return self._descend(child, number, 1) if is_child else ROOT
                return self._descend(child, number, 1)
        return ROOT

    def _inside(self, outer: int, mention: Mention, number: Number) -> int:
        """`paragraph (2) of section 17`, `paragraph 4.1 of Schedule 2`."""
        is_subdivision = mention.kind in SUBDIVISIONS or not number.head
        if is_subdivision and number.head < 2 and (child := self._child(outer, number.steps[0])) != ROOT:
            return self._descend(child, number, 1)
        if number.head:
            return self._absolute(outer, mention, number, within=outer)
        return outer if self._prints(outer, number.steps[0]) else ROOT

    def _absolute(self, here: int, mention: Mention, number: Number, within: int = ROOT) -> int:
        """The longest start of the number that some section has is looked up, and the rest below that section."""
        provisions, kind, steps = self._provisions, mention.kind, number.steps
        for length in range(len(steps), 0, -1):
            namesakes = provisions.numbered.get(steps[:length], [])
            if length == 1 and kind == "article":  # `Article 4` may be headed `ARTICLE IV`
                namesakes = namesakes or provisions.numbered.get((_OTHER_NUMERAL.get(steps[0], ""),), [])
            if len(namesakes) > _MOST_NAMESAKES:
                place = bisect_left(namesakes, here)
                namesakes = namesakes[:1] + namesakes[max(1, place - _MOST_NAMESAKES) : place + _MOST_NAMESAKES]
            namesakes = [section for section in namesakes if self._index.holds(within, section)]
            if mention.owner == "this":  # `this Clause 5.2` is said in it, or beside it
                parents = self._index.parents
                namesakes = [one for one in namesakes if self._index.holds(parents[one] if length > 1 else one, here)]
            for found in (
                [section for section in namesakes if provisions.kinds[section] == kind],
                [section for section in namesakes if self._may_be(mention, number, section)],
            ):
                if found := self._visible(here, found, mention):
                    return self._descend(found[0], number, length) if len(found) == 1 else ROOT
        return ROOT

    def _may_be(self, mention: Mention, number: Number, section: int) -> bool:
        """Its label has no word, or another than the reference has."""
        kind, own, row = mention.kind, self._provisions.kinds[section], self._index.sections[section]
        is_enclosed = (row.label or "").startswith("(")
        if kind == "recital":
            return own is None and (is_enclosed or number.steps[0].isalpha())
        if kind not in PROVISIONS and kind not in SUBDIVISIONS:
            return own is None and kind == "part" and number.steps[0].isalpha()
        schedule = self._provisions.schedules[section]
        is_unused = self._labels[kind, schedule] < max(_FEWEST_LABELS, self._labels[None, schedule] // 2)
        if own is None:
            is_provision = (
                row.title or _LONG_COUNT in self._provisions.numbered
            ) and not self._ownership.is_court_paper
            is_cited = row.designation or number.steps[0].isalpha() or is_provision
            return bool(is_cited) and not is_enclosed and (number.head > 1 or is_unused or mention.owner == "this")
        is_loose = number.head > 1 or (self._frame.doc_type == "contract" and kind != "paragraph")
        return own in _INTERCHANGEABLE and kind in _INTERCHANGEABLE and (is_loose or (is_unused and own != "article"))

    def _visible(self, here: int, found: list[int], mention: Mention) -> list[int]:
        """Those in the nearest scope. What a schedule numbers is not seen from outside it."""
        index, schedules = self._index, self._provisions.schedules
        if mention.kind not in SCHEDULES:
            found = [section for section in found if index.holds(schedules[section], here)]
            main_kinds = (
                PROVISIONS if schedules[here] in self._paragraphed else _MAIN_KINDS.get(self._frame.doc_type, ())
            )
            if mention.kind in main_kinds and mention.owner in (None, "this act"):
                found = [section for section in found if schedules[section] != schedules[here]] or found
        if len(found) < 2:
            return found
        # A section comes after all that hold it, so the innermost of them has the highest index.
        counts = self._provisions.counts
        ranks = [
            (index.common(here, one), bool(row.designation), counts[one] == counts[here], _has_text(row))
            for one, row in ((one, index.sections[one]) for one in found)
        ]
        best = max(ranks)
        return [section for section, rank in zip(found, ranks, strict=True) if rank == best]

    def _descend(self, section: int, number: Number, taken: int) -> int:
        """A subdivision that runs on in its provision's text is no section, so the provision stands for it."""
        for level, step in enumerate(number.steps[taken:], taken):
            if (child := self._child(section, step)) == ROOT:
                return section if level >= number.head and self._prints(section, step) else ROOT
            section = child
        return section

    def _child(self, section: int, step: str) -> int:
        found = self._provisions.children.get((section, step), ())
        return found[0] if len(found) == 1 else ROOT

    def _prints(self, section: int, step: str) -> bool:
        start, end = self._index.sections[section].start_char, self._index.sections[section].end_char
        text = " ".join(self._frame.source.text[start : min(end, start + _REACH)].split())
        return f" ({step})" in text or f" {step})" in text or f" {step}. " in text
