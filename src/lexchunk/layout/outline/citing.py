"""Says what a lawyer cites for each section, and gives the rows of `sections`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import NamedTuple

from lexchunk.layout.conventions.numbering import Numbering
from lexchunk.layout.labels import ARGUMENT, CONTAINER, DOTTED, ITEM, LETTER, NUMBER, ROMAN, SCHEDULE, SECTION
from lexchunk.layout.outline.body import Body
from lexchunk.layout.outline.entries import Node, runs
from lexchunk.model.rows import Section
from lexchunk.text import prose

_SIGNS = {"article": "Art.", "rule": "Rule", "regulation": "reg.", "item": "Item"}
_RECITALS = re.compile(r"whereas|recitals?|w ?i ?t ?n ?e ?s ?s ?e ?t ?h|background|preamble", re.IGNORECASE)
_FEWEST_PARAGRAPHS, _LONGEST_LIST = 3, 12
_MAIN_SHARE = 0.3
"""A count that takes this much of the text is the document's own, whatever its paragraphs look like."""


class Citation(NamedTuple):
    designation: tuple[str, ...]
    text: str


class Citer:
    def __init__(
        self, body: Body, nodes: Sequence[Node], numbering: Numbering, parts: Mapping[int, str | None]
    ) -> None:
        self._body, self._numbering, self._parts = body, numbering, parts
        self._nodes = nodes
        self._counts = list(runs(nodes))
        self._runs = {node: run for run in self._counts for node in run}
        self._longest = {run[0].style: run for run in sorted(self._counts, key=len)}
        self._holds_articles = {above for node in nodes if node.style == "article" for above in _ancestors(node)}
        self._holds_clauses = {
            node.parent
            for node in nodes
            if node.style == "1." and node.entry.title and node.parent and _is_lettered(node.parent)
        }
        """`SECTION B` or `II.` above `8. Fees` is a part of the contract, and the clause is cited by its own number."""
        self._has_sections = self._share([node for node in nodes if node.tier == SECTION]) > _MAIN_SHARE / 3
        self._subdivided = {node.parent for node in nodes if node.style == "(1)"}
        self._signs: dict[Node, str | None] = {}
        self._firsts = Counter(
            (self._cited_parent(run[0]), _shape(run[0])) for run in self._counts if run[0].value == (1,)
        )
        """How often each count starts within one provision. If twice, a label doesn't say which is meant."""
        self.citations: dict[Node, Citation | None] = {}
        inherited: dict[Node | None, Citation | None] = {None: None}
        for node in nodes:
            above = None if node.tier <= CONTAINER and node.entry.label else inherited[node.parent]
            own = self.citations[node] = self._cite(node, above) if node.entry.label else None
            is_item = node.tier >= NUMBER and not node.entry.is_heading
            is_ambiguous = own is None and node.entry.label is not None and (above is not None or is_item)
            inherited[node] = own or (_AMBIGUOUS if is_ambiguous else above)

    def _cited_parent(self, node: Node) -> Node | None:
        return next((above for above in _ancestors(node) if above.entry.label), None)

    def _cite(self, node: Node, above: Citation | None) -> Citation | None:
        label, run = node.entry.label, self._runs.get(node, [node])
        assert label is not None
        name = label.name
        is_main = node.tier in (SECTION, DOTTED) or (node.tier == NUMBER and len(run) > _LONGEST_LIST)
        is_container = (
            node.tier <= CONTAINER
            or node.tier == ARGUMENT
            or not self._holds_clauses.isdisjoint(run if _is_lettered(node) else ())
        )
        if is_container or (above is _AMBIGUOUS and not is_main):
            return None
        above = None if above is _AMBIGUOUS else above
        if node.entry.division_kind == "recital":
            return Citation((name,), f"recital {name}")
        if node.tier == SECTION or (node.tier == DOTTED and label.word):
            if node in self._holds_articles and node.style != "article":
                return None
            if self._body.reports and len(run) < _FEWEST_PARAGRAPHS and (run[0].value != (1,) or len(run) < 2):
                return None
            text = f"{_SIGNS.get(label.word or node.style, '§')} {name}"
            if above and node.tier == SECTION and len(node.value) == 1 and not self._runs_on(node):
                return Citation((*above.designation, name), f"{above.text}, {text}")
            return Citation((name,), self._within(node) + text)
        is_whole_number = node.tier == DOTTED and (not above or _starts_with(node, self._cited_parent(node)))
        if above and not is_whole_number and not (node.tier == NUMBER and self._runs_on(node)):
            if (
                self._firsts[self._cited_parent(node), _shape(node)] > 1
                or _follows_subheading(run[0])
                or (self._body.reports and _are_headings(run))
            ):
                return None
            return Citation((*above.designation, name), f"{above.text}({name})")
        if run[0] not in self._signs:
            self._signs[run[0]] = self._sign(run, above)
        sign = self._signs[run[0]]
        return Citation((name,), f"{self._within(node)}{sign} {name}") if sign else None

    def _runs_on(self, node: Node) -> bool:
        """Its count goes through several parents, so its number is enough to find it."""
        run = self._runs.get(node, [node])
        return self._cited_parent(run[0]) is not self._cited_parent(run[-1])

    def _within(self, node: Node) -> str:
        """`Exhibit A, ` or `Part II, `, where the count starts again in each."""
        names = []
        for above in _ancestors(node):
            label = above.entry.label
            restarts = above.tier == SCHEDULE or (node.tier != DOTTED and self._restarts_in(node, above))
            if label and restarts and above.tier <= ROMAN and not self.citations[above]:
                names.append(f"{above.style.title() if above.tier < ROMAN else 'Part'} {label.name}".rstrip() + ", ")
        return "".join(reversed(names))

    def _restarts_in(self, node: Node, container: Node) -> bool:
        peers = (container.previous, container.following)
        return bool(self._firsts[container, _shape(node)]) and any(
            peer and self._firsts[peer, _shape(node)] for peer in peers
        )

    def _sign(self, run: Sequence[Node], above: Citation | None) -> str | None:
        """The sign for a count that lies in no cited provision; None if it only numbers headings or a list."""
        first, numbering = run[0], self._numbering
        if first.tier in (LETTER, ITEM, NUMBER) and not self._body.reports and self._are_recitals(run):
            return "recital"
        is_titled = 2 * sum(node.entry.title is not None for node in run) > len(run)
        in_schedule = any(node.tier == SCHEDULE for node in _ancestors(first))
        sign = numbering.sign or ("§" if is_titled or first.tier == DOTTED else "¶")
        if in_schedule and is_titled and first.tier in (NUMBER, DOTTED) and self._body.reports:
            return "§"  # a contract that is an exhibit to a filing
        if sign == "¶":
            is_numbered = first.tier in (NUMBER, DOTTED) or (first.tier == LETTER and not is_titled)
            is_numbered |= first.style == "(1)" and self._share(run) > 2 * _MAIN_SHARE
            is_numbered &= not (
                is_titled and first.counted_under is not None and first.counted_under.tier in (ROMAN, LETTER)
            )
            is_cited = is_numbered and not _are_headings(run) and self._part_at(first) != "syllabus"
            return sign if is_cited and self._are_paragraphs(run) else None
        if first.tier in (ROMAN, LETTER):
            return sign if numbering.cites_letters and (is_titled or self._share(run) > _MAIN_SHARE) else None
        if first.tier == ITEM:
            is_clause = numbering.cites_letters and (is_titled or first.style == "(1)")
            return sign if is_clause and self._share(run) > _MAIN_SHARE else None
        if not first.parent and not is_titled and self._is_outnumbered(run):
            return None
        if numbering.cites_letters or above or first.entry.division_end:
            return sign if numbering.cites_letters or not in_schedule else "¶"
        if in_schedule:
            return "¶"
        under_headings = any(node.tier in (ROMAN, LETTER) for node in _ancestors(first))
        is_main = (
            is_titled
            or not self._subdivided.isdisjoint(run)
            or first.tier == DOTTED
            or self._share(run) > _MAIN_SHARE
            or len(run) > _LONGEST_LIST
        )
        return sign if is_main and not under_headings and not self._has_sections else None

    def _is_outnumbered(self, run: Sequence[Node]) -> bool:
        """Its numbers would pass for those of the document's main count."""
        main = self._longest[run[0].style]
        return main is not run and (len(main) > 3 * len(run) or self._share(main) > 5 * self._share(run))

    def _share(self, run: Sequence[Node]) -> float:
        return sum(node.end - node.entry.start for node in run) / max(1, len(self._body.text))

    def _part_at(self, node: Node) -> str | None:
        starts = [index for index in self._parts if index <= node.entry.passage]
        return self._parts[max(starts)] if starts else None

    def _are_recitals(self, run: Sequence[Node]) -> bool:
        index = run[0].entry.passage
        is_announced = index > 0 and len(above := self._body.last_lines[index - 1]) < 40 and _RECITALS.search(above)
        is_first = not any(node.tier == SECTION and node.entry.label for node in _ancestors(run[0]))
        return bool(is_announced) and is_first and not run[0].entry.title and run[-1].end < 0.8 * len(self._body.text)

    def _are_paragraphs(self, run: Sequence[Node]) -> bool:
        """They are numbered paragraphs, and not a list of questions or of names within one."""
        if run[0].style == "¶" or run[0].entry.division_end or self._share(run) > _MAIN_SHARE:
            return True
        if self._is_outnumbered(run):
            return False
        ends = [self._body.last_lines[node.entry.passage] for node in run]
        sentences = sum(
            end[-1] != "?" and (prose.ends_closed(end) or prose.ends_lead_in(end) or prose.ends_list_item(end))
            for end in ends
        )
        is_long = sum(node.end - node.entry.start for node in run) > 100 * len(run)
        return len(run) >= _FEWEST_PARAGRAPHS and is_long and 3 * sentences >= 2 * len(run)

    def rows(self, doc_id: str) -> tuple[list[Section], list[str | None]]:
        """The sections, and how each is cited."""
        known: dict[Node | None, tuple[str | None, str, int]] = {None: (None, "", -1)}
        repeats: Counter[str] = Counter()
        sections, citations = [], []
        for node in self._nodes:
            entry, citation = node.entry, self.citations[node]
            label, title = entry.label and entry.label.printed, (entry.title and entry.title.words) or None
            parent_id, parent_key, depth = known[node] = known[node.parent]
            if self._body.reports and not (citation or entry.title or entry.division_end):
                continue  # an item of a list, or of a provision that is quoted
            # An id rests on the citation alone if there is one, so that it outlives a change to a heading above it.
            key = citation.text if citation else f"{parent_key}\0{label or title}"
            repeats[key] += 1
            key = f"{key}\0{repeats[key]}"
            digits = blake2b(f"{doc_id}\0{key}".encode("utf-8", "surrogatepass"), digest_size=16).hexdigest()
            section_id = f"{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:]}"
            known[node] = section_id, key, depth + 1
            designation = citation.designation if citation else ()
            sections.append(
                Section(doc_id, section_id, parent_id, depth + 1, label, title, designation, entry.start, node.end)
            )
            citations.append(citation and citation.text)
        return sections, citations


_AMBIGUOUS = Citation((), "")


def _ancestors(node: Node) -> list[Node]:
    above = []
    while node.parent:
        node = node.parent
        above.append(node)
    return above


def _follows_subheading(node: Node) -> bool:
    """An unnumbered heading in the middle of a section starts something else, such as a note or a form."""
    heading = node.parent
    if not heading or heading.entry.label or not heading.parent or heading.entry.division_end:
        return False
    return heading.entry.passage > heading.parent.entry.passage + 2


def _is_lettered(node: Node) -> bool:
    is_section = node.style == "section" and node.entry.label is not None and node.entry.label.name.isalpha()
    return node.entry.is_heading and (is_section or node.tier == ROMAN)


def _shape(node: Node) -> tuple[str, bool]:
    return node.style, node.entry.label is not None and node.entry.label.is_bare


def _are_headings(run: Sequence[Node]) -> bool:
    return 2 * sum(node.entry.is_heading for node in run) > len(run)


def _starts_with(node: Node, parent: Node | None) -> bool:
    """`4.2` repeats the number of `4` or `ARTICLE IV`, so it is cited alone."""
    return parent is None or parent.tier in (NUMBER, DOTTED) or node.value[:1] == parent.value[:1]
