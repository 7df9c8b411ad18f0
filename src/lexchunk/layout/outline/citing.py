"""Says what a lawyer cites for each section, and gives the rows of `sections`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

from lexchunk.layout.labels import (
    ARGUMENT,
    CONTAINER,
    DECIMAL,
    DOTTED,
    ITEM,
    LETTER,
    NUMBER,
    ORDINAL,
    ROMAN,
    SCHEDULE,
    SECTION,
    TIERS,
    next_labels,
)
from lexchunk.layout.outline.body import Body
from lexchunk.layout.outline.entries import Node, ancestors
from lexchunk.layout.outline.signs import FEWEST_PARAGRAPHS, LONGEST_LIST, Counts, are_headings
from lexchunk.model.rows import Section

_SIGNS = {"article": "Art.", ORDINAL: "Art.", "rule": "Rule", "regulation": "reg.", "item": "Item"}
_LONGEST_SCOPE = 60
_CUT_SHORT = re.compile(r"(?: (?:to|of|the|and|for))+$")
_FRONT = 0.01
"""An exhibit that starts within this share of the text is the document itself."""


class Designation(NamedTuple):
    designation: tuple[str, ...]
    text: str


_AMBIGUOUS = Designation((), "")
"""What lies within a provision that can't be cited inherits this, and is not cited either."""


class Designator:
    def __init__(self, body: Body, nodes: Sequence[Node]) -> None:
        self._body, self._nodes = body, nodes
        self._counts = Counts(body, nodes)
        self._runs = {node: run for run in self._counts.runs for node in run}
        self._holds_articles = {above for node in nodes if node.style == "article" for above in ancestors(node)}
        clauses = [node for node in nodes if node.style == "1." and node.parent]
        self._holds_clauses = {node.parent for node in clauses if node.title and _is_lettered(node.parent)}
        """`SECTION B` or `II.` above `8. Fees` is a part of the contract, and the clause is cited by its own number."""
        self._holds_clauses -= {node for node in nodes if node.parent and node.parent.tier == SECTION}
        self._holds_clauses.update(
            above
            for node in clauses
            if self._runs_on(node)
            for above in ancestors(node)
            if above.tier in (ROMAN, LETTER)
        )
        runs = self._counts.runs
        self._holds_clauses.update([node for run in runs if not self._holds_clauses.isdisjoint(run) for node in run])
        self._first_headings = {run[0] for run in runs if are_headings(run)}
        self._signs: dict[Node, str | None] = {}
        self._firsts = Counter(
            (self._cited_parent(run[0]), _shape(run[0])) for run in self._counts.runs if run[0].value == (1,)
        )
        """How often each count starts within one provision. If twice, a label doesn't say which is meant."""
        self.citations: dict[Node, Designation | None] = {}
        inherited: dict[Node | None, Designation | None] = {None: None}
        for node in nodes:
            above = None if node.tier <= CONTAINER and node.label else inherited[_holder(node)]
            own = self.citations[node] = self._cite(node, above) if node.label else None
            is_item = node.tier >= NUMBER and not node.entry.is_heading
            is_ambiguous = own is None and node.label is not None and (above is not None or is_item)
            is_amended = node.title is not None and node.title.words in body.numbering.amended_titles
            inherited[node] = _AMBIGUOUS if is_amended or (is_ambiguous and not own) else own or above
        self._tell_apart()

    def _tell_apart(self) -> None:
        """A rider or a form may number its own sections. They are cited through its heading, or else not at all."""
        alike: dict[str, list[list[Node]]] = {}
        cited = [(run, text) for run in self._counts.runs if (text := self._own_number(run[0]))]
        longest, its_text = max(cited, key=lambda found: _length(found[0]), default=([], ""))
        for run, text in cited:
            falls_back = run[0].entry.start > longest[-1].entry.start and run[0].value[0] < longest[-1].value[0]
            alike.setdefault(its_text if falls_back and "," not in text + its_text else text, []).append(run)
        scopes: dict[Node | None, str | None] = {}
        for counts in [counts for counts in alike.values() if len(counts) > 1]:
            lengths = list(map(_length, counts))
            main = next(run for run, length in zip(counts, lengths, strict=True) if 4 * length >= max(lengths))
            for run in counts:
                if run is main or any(self.citations[above] for above in ancestors(run[0])):
                    continue
                parent, heading = self._cited_parent(run[0]), _own_heading(run[0], main[0])
                if heading or not parent or self._firsts[parent, _shape(run[0])] > 1:
                    scopes.update(dict.fromkeys(run, heading))
        instruments = [(node, node.title) for node in self._nodes if node.entry.ends]
        scopes.update({node: title.words for node, title in instruments if title and len(title.words) < _LONGEST_SCOPE})
        for node in self._nodes if scopes else ():
            if node.parent in scopes:
                scopes[node] = scopes[node.parent]
            if node in scopes and (citation := self.citations[node]):
                self.citations[node] = _within_heading(citation, scope) if (scope := scopes[node]) else None

    def _own_number(self, node: Node) -> str | None:
        """Its citation, if that is a number alone, as `§ 4.2` is and `§ 4(b)` is not."""
        citation = self.citations[node]
        if not citation or node.tier >= ITEM or not node.value or node.entry.division_end:
            return None
        return citation.text if len(citation.designation) == 1 and "¶" not in citation.text else None

    def _cited_parent(self, node: Node) -> Node | None:
        return node.counted_under or next((above for above in ancestors(node) if above.label), None)

    def _cite(self, node: Node, above: Designation | None) -> Designation | None:
        label, run = node.label, self._runs.get(node, [node])
        assert label is not None
        name = label.name
        is_main = node.tier in (SECTION, DOTTED) or (
            node.tier == NUMBER and (len(run) > LONGEST_LIST or self._runs_on(node))
        )
        is_container = (
            node.tier <= CONTAINER
            or node.tier == ARGUMENT
            or (node.tier <= LETTER and node.entry.is_heading and node in self._holds_clauses)
        )
        if is_container or _is_adrift(self._body, run) or (above is _AMBIGUOUS and not is_main):
            return None
        above = None if above is _AMBIGUOUS else above
        if node.entry.division_kind == "recital":
            return Designation((name,), f"recital {name}")
        if node.style == DECIMAL:
            is_whole = above is not None and above.text.endswith(above.designation[-1]) and len(above.designation) == 1
            return (
                Designation((f"{above.designation[0]}.{name}",), f"{above.text}.{name}") if above and is_whole else None
            )
        if node.tier == NUMBER and self._is_commentary(run):
            return None
        if node.tier == SECTION or (node.tier == DOTTED and label.word):
            if node in self._holds_articles and node.style != "article":
                return None
            is_short = len(run) < FEWEST_PARAGRAPHS and (run[0].value != (1,) or len(run) < 2)
            if self._body.cites_paragraphs and (is_short or node.style == ORDINAL):
                return None
            word = label.word or node.style
            text = f"{_SIGNS.get(word, word.capitalize() if label.word and word not in TIERS else '§')} {name}"
            if above and node.tier == SECTION and len(node.value) == 1 and not self._runs_on(node):
                return Designation((*above.designation, name), f"{above.text}, {text}")
            return Designation((name,), self._within(node) + text)
        is_whole_number = node.tier == DOTTED and (not above or _starts_with(node, self._cited_parent(node)))
        if above and not is_whole_number and not (node.tier == NUMBER and self._runs_on(node)):
            if (
                self._firsts[self._cited_parent(node), _shape(node)] > 1
                or _follows_subheading(self._body, run[0])
                or (self._body.cites_paragraphs and run[0] in self._first_headings)
            ):
                return None
            return Designation((*above.designation, name), f"{above.text}({name})")
        if run[0] not in self._signs:
            self._signs[run[0]] = self._counts.sign(run, in_provision=above is not None)
        sign = self._signs[run[0]]
        printed = f"({name})" if node.style == "(a)" and sign == "§" else name
        return Designation((name,), f"{self._within(node)}{sign} {printed}") if sign else None

    def _is_commentary(self, run: Sequence[Node]) -> bool:
        """`[1]` under a rule is a comment, and a count that runs on through one section's parts numbers examples."""
        section = next((above for above in ancestors(run[0]) if above.tier == SECTION), None)
        if section is None or not self.citations[section] or self._body.cites_paragraphs or run[0].entry.division_end:
            return False
        return section in ancestors(run[-1]) and (run[0].style == "[1]" or self._runs_on(run[0]))

    def _runs_on(self, node: Node) -> bool:
        """Its count goes through several parents, so its number is enough to find it."""
        run = self._runs.get(node, [node])
        return self._cited_parent(run[0]) is not self._cited_parent(run[-1])

    def _within(self, node: Node) -> str:
        """`Exhibit A, ` or `Part II, `, where the count starts again in each."""
        names = []
        while node.tier == DOTTED and node.parent and node.parent.tier in (NUMBER, DOTTED):
            node = node.parent
        for above in ancestors(node):
            label = above.label
            is_schedule = above.tier == SCHEDULE and above.entry.start > _FRONT * len(self._body.text)
            restarts = is_schedule or (node.tier != DOTTED and self._restarts_in(node, above))
            if label and restarts and above.tier <= ROMAN and not self.citations[above]:
                names.append(f"{above.style.title() if above.tier < ROMAN else 'Part'} {label.name}".rstrip() + ", ")
        return "".join(reversed(names))

    def _restarts_in(self, node: Node, container: Node) -> bool:
        peers = (container.previous, container.following)
        return bool(self._firsts[container, _shape(node)]) and any(
            peer and self._firsts[peer, _shape(node)] for peer in peers
        )

    def rows(self, doc_id: str) -> tuple[list[Section], list[str | None]]:
        """The sections, and how each is cited."""
        known: dict[Node | None, tuple[str | None, str, int]] = {None: (None, "", -1)}
        repeats: dict[str, int] = {}
        sections, citations = [], []
        for node in self._nodes:
            entry, citation = node.entry, self.citations[node]
            label, title = (
                node.label and node.label.printed,
                (node.title and (node.title.words if node.label else node.title.printed.rstrip(" .:"))) or None,
            )
            parent_id, parent_key, depth = known[node] = known[node.parent]
            if (self._body.cites_paragraphs or not label) and not (citation or node.title or entry.division_end):
                continue  # an item of a list in an opinion, or a line that is only possibly a heading
            # An id rests on the citation alone if there is one, so that it outlives a change to a heading above it.
            key = citation.text if citation else f"{parent_key}\0{label or title}"
            repeats[key] = number = repeats.get(key, 0) + 1
            key = f"{key}\0{number}"
            digits = blake2b(f"{doc_id}\0{key}".encode("utf-8", "surrogatepass"), digest_size=16).hexdigest()
            section_id = f"{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:]}"
            known[node] = section_id, key, depth + 1
            designation = citation.designation if citation else ()
            sections.append(
                Section(doc_id, section_id, parent_id, depth + 1, label, title, designation, entry.start, node.end)
            )
            citations.append(citation and citation.text)
        return sections, citations


def _length(run: Sequence[Node]) -> int:
    return run[-1].end - run[0].entry.start


def _holder(node: Node) -> Node | None:
    """A marginal note may end a section in the outline, though the count of its subsections goes on."""
    under = node.counted_under
    return under if under and node.previous and under not in ancestors(node) else node.parent


def _within_heading(citation: Designation, heading: str) -> Designation:
    """`Exhibit A, House Rules, § 2`; but `Section I` need not stand before `SECTION I – EXCLUSIONS`."""
    outer, _, own = citation.text.rpartition(", ")
    steps = (None if heading.lower().startswith(f"{outer.lower()} ") else outer, heading, own)
    return citation._replace(text=", ".join(filter(None, steps)))


def _own_heading(node: Node, other: Node) -> str | None:
    """The nearest heading above the node, or its instrument's name, if that is short and not above the other too."""
    heading = next((above for above in ancestors(node) if above.entry.ends), node.parent)
    title = heading.title if heading and heading not in ancestors(other) else None
    is_fit = title is not None and len(title.printed) <= _LONGEST_SCOPE
    return _CUT_SHORT.sub("", title.printed.rstrip(".:")) if title and is_fit else None


def _is_adrift(body: Body, run: Sequence[Node]) -> bool:
    """These items are not of the section that they lie in, but of one defined term, or of one that was missed."""
    first, parent = run[0], run[0].parent
    if first.tier != ITEM or first.entry.division_end:
        return False
    if not first.entry.is_chained and first.entry.passage and body.is_definition(first.entry.passage - 1):
        return not parent or parent.entry.passage < first.entry.passage - 1
    if not parent or parent.tier != ITEM or not parent.label or not first.label or first.value[:1] <= (1,):
        return False
    # The list starts late. Its first item must at least be seen in the text of what seems to hold it.
    return not any(
        map(body.text[parent.entry.start + 1 : first.entry.start].__contains__, next_labels(first.label, -1))
    )


def _follows_subheading(body: Body, node: Node) -> bool:
    """An unnumbered heading in the middle of a section starts something else, such as a note or a form."""
    heading = node.parent
    if not heading or heading.label or not heading.parent or heading.entry.division_end:
        return False
    is_later = heading.entry.is_heading and heading.entry.passage > heading.parent.entry.passage + 1
    return is_later or _follows_subheading(body, heading)


def _is_lettered(node: Node | None) -> bool:
    assert node is not None
    is_section = node.style == "section" and node.label is not None and node.label.name.isalpha()
    return node.entry.is_heading and (is_section or node.tier == ROMAN)


def _shape(node: Node) -> tuple[str, bool]:
    return node.style, node.label is not None and node.label.is_bare


def _starts_with(node: Node, parent: Node | None) -> bool:
    """`4.2` repeats the number of `4` or `ARTICLE IV`, so it is cited alone."""
    return parent is None or parent.tier in (NUMBER, DOTTED) or node.value[:1] == parent.value[:1]
