"""Tells the counts that a lawyer cites, such as clauses and paragraphs, from those that number headings or a list."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from lexchunk.layout.conventions.numbering import RECITAL_TITLES
from lexchunk.layout.labels import DOTTED, ITEM, LETTER, NUMBER, ROMAN, SCHEDULE, SECTION
from lexchunk.layout.outline.body import Body
from lexchunk.layout.outline.entries import Node, ancestors, runs
from lexchunk.text import prose

_RECITALS = re.compile(RECITAL_TITLES, re.IGNORECASE)
_DEPENDS = re.compile(r"^\d+\. (?:The|An?) .{0,120}? (?:of|to|in) (?:any (?:one )?of )?claims? \d")
_SEPARATE = ("dissent", "concurrence")
"""These opinions may number their paragraphs afresh."""
_MANY_HEADINGS = 4
_MOST_STARTS = 2
"""A brief may number the paragraphs under each heading afresh, and then `¶ 2` says nothing."""
FEWEST_PARAGRAPHS, LONGEST_LIST = 3, 12
_MAIN_SHARE = 0.3
"""A count that takes this much of the text is the document's own, whatever its paragraphs look like."""


class Counts:
    def __init__(self, body: Body, nodes: Sequence[Node]) -> None:
        self._body, self._numbering, self._parts = body, body.numbering, body.parts
        self.runs = list(runs(nodes))
        self._longest = {run[0].style: run for run in sorted(self.runs, key=len)}
        own = [run for run in self.runs if all(above.tier != SCHEDULE for above in ancestors(run[0]))]
        self._starts = Counter(run[0].style for run in own if len(run) > 1 and not are_headings(run))
        self._has_sections = self._share([node for node in nodes if node.tier == SECTION]) > _MAIN_SHARE / 3
        self._headings = [node.entry.start for node in nodes if not node.label and node.title and node.has_text]
        self._subdivided = {node.parent for node in nodes if node.style == "(1)"}

    def sign(self, run: Sequence[Node], in_provision: bool) -> str | None:
        """The sign for a count that is cited by its own numbers; None if it only numbers headings or a list."""
        first, numbering = run[0], self._numbering
        if first.tier in (LETTER, ITEM, NUMBER) and not self._body.cites_paragraphs and self._are_recitals(run):
            return "recital"
        if first.style == "1." and not self._body.cites_paragraphs and self._are_claims(run):
            return "claim"
        is_titled = 2 * sum(node.title is not None for node in run) > len(run)
        in_schedule = any(node.tier == SCHEDULE for node in ancestors(first))
        sign = numbering.sign or ("§" if is_titled or first.tier == DOTTED else "¶")
        if in_schedule and is_titled and first.tier in (NUMBER, DOTTED) and self._body.cites_paragraphs:
            return "§"  # a contract that is an exhibit to a filing
        if sign == "¶":
            return sign if self._may_be_paragraphs(run, is_titled) and self._are_paragraphs(run) else None
        if first.tier in (ROMAN, LETTER):
            return sign if numbering.cites_letters and (is_titled or self._share(run) > _MAIN_SHARE) else None
        if first.tier == ITEM:
            is_clause = numbering.cites_letters and (is_titled or first.style == "(1)")
            return sign if is_clause and self._share(run) > _MAIN_SHARE else None
        if not first.parent and not is_titled and self._is_outnumbered(run):
            return None
        if numbering.cites_letters or in_provision or first.entry.division_end:
            return sign if numbering.cites_letters or not in_schedule else "¶"
        if in_schedule:
            return "¶"
        under_headings = any(node.tier in (ROMAN, LETTER) for node in ancestors(first))
        is_under_one_heading = first.parent is not None and first.parent is run[-1].parent
        if is_under_one_heading and first.tier == NUMBER and self._is_in_discussion(run):
            return None
        is_main = (
            is_titled
            or not self._subdivided.isdisjoint(run)
            or first.tier == DOTTED
            or self._share(run) > _MAIN_SHARE * (1 + is_under_one_heading)
            or (len(run) > LONGEST_LIST and not is_under_one_heading)
        )
        return sign if is_main and not under_headings and not self._has_sections else None

    def _is_in_discussion(self, run: Sequence[Node]) -> bool:
        """It numbers the points under one of many unnumbered headings, as in an agency's notice."""
        is_one_of_many = bisect_left(self._headings, run[0].entry.start) >= _MANY_HEADINGS
        return is_one_of_many and not any(node.label for node in ancestors(run[0]))

    def _is_outnumbered(self, run: Sequence[Node]) -> bool:
        """Its numbers would pass for those of the document's main count."""
        main = self._longest[run[0].style]
        if any(0 <= run[0].entry.passage - start <= 1 for start in self._parts) and self._part_at(run[0]) in _SEPARATE:
            return False
        overlaps = run[0].value <= main[-1].value and main[0].value <= run[-1].value
        return main is not run and overlaps and (len(main) > 3 * len(run) or self._share(main) > 5 * self._share(run))

    def _share(self, run: Sequence[Node]) -> float:
        return sum(node.end - node.entry.start for node in run) / max(1, len(self._body.text))

    def _part_at(self, node: Node) -> str | None:
        starts = [index for index in self._parts if index <= node.entry.passage]
        return self._parts[max(starts)] if starts else None

    def _are_claims(self, run: Sequence[Node]) -> bool:
        """A patent announces its claims, and the later ones depend on the earlier."""
        body = self._body
        above = body.last_lines[run[0].entry.passage - 1]
        is_announced = len(above) < 40 and "claim" in above.lower()
        return is_announced and any(_DEPENDS.search(body.passages[node.entry.passage].head) for node in run[1:])

    def _are_recitals(self, run: Sequence[Node]) -> bool:
        index, passages = run[0].entry.passage, self._body.passages
        while run[0].style == "(1)" and index and passages[index - 1].role == "heading":  # a decision's have headings
            index -= 1
            if "whereas:" in (self._body.last_lines[index].lower(), self._body.last_lines[index - 1].lower()):
                return True
        above = self._body.last_lines[run[0].entry.passage - 1].lower()
        is_announced = len(above) < 40 and _RECITALS.search(above) and " in the " not in above
        if "background" in above and run[0].tier == NUMBER and self._numbering.sign != "§":
            return False  # the first numbered paragraphs of an award or a report
        is_first = not any(node.tier == SECTION and node.label for node in ancestors(run[0]))
        return bool(is_announced) and is_first and not run[0].title and run[-1].end < 0.8 * len(self._body.text)

    def _may_be_paragraphs(self, run: Sequence[Node], is_titled: bool) -> bool:
        first, outer = run[0], run[0].counted_under
        are_subheadings = is_titled and outer is not None and outer.tier in (ROMAN, LETTER)
        if are_subheadings or are_headings(run) or self._part_at(first) == "syllabus":
            return False
        if first.tier == LETTER:
            return len(run) > FEWEST_PARAGRAPHS and not any(node.entry.title for node in (*run, *ancestors(first)))
        if first.tier in (NUMBER, DOTTED):
            return not (first.style == "[1]" or (first.label and first.label.is_bare)) or self._are_dense(run)
        return first.style == "(1)" and self._share(run) > 2 * _MAIN_SHARE

    def _are_dense(self, run: Sequence[Node]) -> bool:
        """Numbered paragraphs come one after another, while the markers of headnotes lie far apart in prose."""
        body = self._body
        gaps = [range(one.entry.passage + 1, other.entry.passage) for one, other in pairwise(run)]
        far = sum(sum(not body.passages[at].opening and body.starts_afresh(at) for at in gap) > 1 for gap in gaps)
        return bool(run[0].entry.division_end) or 2 * far <= len(gaps)

    def _are_paragraphs(self, run: Sequence[Node]) -> bool:
        """They are numbered paragraphs, and not a list of questions or of names within one."""
        if run[0].style == "¶" or run[0].entry.division_end or self._share(run) > _MAIN_SHARE:
            return True
        restarts = (
            self._body.cites_paragraphs and self._starts[run[0].style] > _MOST_STARTS and len(run) <= LONGEST_LIST
        )
        if restarts or self._is_outnumbered(run):
            return False
        ends = [self._body.last_lines[node.entry.passage] for node in run]
        sentences = sum(
            end[-1] != "?" and (prose.ends_closed(end) or prose.ends_lead_in(end) or prose.ends_list_item(end))
            for end in ends
        )
        is_long = sum(node.end - node.entry.start for node in run) > 100 * len(run)
        return len(run) >= FEWEST_PARAGRAPHS and is_long and 3 * sentences >= 2 * len(run)


def are_headings(run: Sequence[Node]) -> bool:
    return 2 * sum(node.entry.is_heading for node in run) > len(run)
