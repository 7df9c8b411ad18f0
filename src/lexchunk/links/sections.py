"""Which of a document's own sections each reference means. Where that is in doubt, it means none."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations

from lexchunk.links.mentions import (
    CONTAINERS,
    PROVISIONS,
    SCHEDULES,
    SUBDIVISIONS,
    Mention,
    Number,
    find_mentions,
    kind_of,
)
from lexchunk.links.provisions import Provisions, Steps
from lexchunk.links.repaired import Pointer, Repaired
from lexchunk.model.outline import ROOT
from lexchunk.model.stages import Frame
from lexchunk.text import prose
from lexchunk.text.roman import ROMANS

COURT_PAPERS = ("opinion", "filing", "transcript")

_THIS = re.compile(r"his (?<=\b[Tt]his )([A-Z]\w+|section|clause|article|paragraph|rule|regulation)")
_INSTRUMENTS = (
    "agreement",
    "contract",
    "amendment",
    "addendum",
    "plan",
    "lease",
    "policy",
    "license",
    "licence",
    "deed",
)
_AMENDS = re.compile(
    r"""amended (?<=\ amended) (?: (?<=is\ amended) | (?<=are\ amended) | (?<=be\ amended) | (?<=hereby\ amended)
                                 | (?<=further\ amended) )
        (?: (?P<follows> ,?\ as\ follows | \ in\ accordance\ with\ (?:sub)?(?:sec|para) )
          | \ ?[—:–] | ,?\ (?: to\ (?:read|add) | in\ (?:its|their|sub|sec|para|the\ def) | and\ restated\ (?:in|to|as)
                             | by\ (?:the\ )?(?:add|insert|delet|strik|substitut|replac|repeal|omit|renumber|redesignat) ) )""",
    re.VERBOSE,
)
_AMENDS_BRIEFLY = (
    re.compile(r"sert(?<= insert)(?:ed)?(?: ?[—:–]| [“‘\"])"),
    re.compile(r"stitute(?<= substitute)d?(?: ?[—:–]| [“‘\"])"),
)
_AMENDING_TITLE = re.compile(r"\bamend(?:ment|ing)\b(?!s? (?:and|or)\b)|\bto amend\b", re.IGNORECASE)
_INTERCHANGEABLE = ("section", "clause", "article", "paragraph", "subsection", "subclause", "subparagraph")
_INLINE = re.compile(r" \((\w{1,4})\) ")
_OTHER_NUMERAL = {
    one: other for roman, value in ROMANS.items() for one, other in permutations((roman.upper(), str(value)))
}
_REACH = 10_000
"""How far a label that runs on in the text is looked for."""
_FEWEST_LABELS = 3
_MOST_NAMESAKES = 50


def section_pointers(frame: Frame, repaired: Repaired, provisions: Provisions) -> Iterator[Pointer]:
    if not any(provisions.numbers) or not (mentions := find_mentions(repaired)):
        return
    resolver = _Resolver(frame, repaired, provisions, mentions)
    for mention in mentions:
        for number, section in zip(mention.numbers, resolver.resolve(mention), strict=False):
            if section != ROOT:
                yield Pointer(number.start, number.end, provisions.sections[section].section_id)


class _Resolver:
    def __init__(self, frame: Frame, repaired: Repaired, provisions: Provisions, mentions: Sequence[Mention]) -> None:
        self._frame, self._repaired, self._provisions, self._index = frame, repaired, provisions, provisions.index
        starts = [mention.start for mention in mentions]
        self._offsets = dict(zip(starts, repaired.offsets(starts).tolist(), strict=True))
        self._resolved: dict[int, list[int]] = {}
        self._amending = self._amending_edges()
        selves = Counter(word.lower() for word in _THIS.findall(repaired.text))
        name = max(_INSTRUMENTS, key=selves.__getitem__)
        self._own_name = f"the {name}" if selves[name] else None
        """A contract that says `this Agreement` may say `the Agreement` too. In an amendment, that is another."""
        self._quotes_others = frame.doc_type in COURT_PAPERS or bool(_AMENDING_TITLE.search(frame.caption.title or ""))
        # Regulations that say `section 7 of the Act` mean the Act by a bare `section 9` too.
        balance: Counter[str] = Counter()
        for mention in mentions:
            balance[mention.kind] += -1 if mention.owner in ("other", "the act") else 1
        self._label_counts = Counter(provisions.kinds)
        self._own_kinds = {*self._label_counts, *selves, *SUBDIVISIONS}
        self._own_kinds |= {kind for kind in _INTERCHANGEABLE if balance[kind] > 0}
        if frame.doc_type == "regulation":
            self._own_kinds |= {kind for kind in ("rule", "regulation") if balance[kind] > 0}
        self._paragraphed = {
            provisions.schedule_of(self._index.at(self._offsets[mention.start]))
            for mention in mentions
            if mention.kind == "paragraph" and mention.numbers[0].head
        }
        """Schedules whose own provisions are paragraphs, so that a clause is one of the main text."""

    def _amending_edges(self) -> list[int]:
        """Where the source's amending provisions start and end, in turn."""
        repaired = self._repaired
        edges: list[int] = []
        found = [match for pattern in (_AMENDS, *_AMENDS_BRIEFLY) for match in pattern.finditer(repaired.text)]
        found.sort(key=re.Match.start)
        for match, offset in zip(found, repaired.offsets([match.start() for match in found]).tolist(), strict=True):
            spans = repaired.paragraphs[repaired.paragraph_at(match.start())].spans
            section = self._index.at(offset)
            if match.lastgroup:  # `(1) The Act is amended as follows.` governs the subsections after it.
                section = self._provisions.enclosing(section, "section")
            end = max(spans[-1].end_char, 0 if section == ROOT else self._index.sections[section].end_char)
            if edges and spans[0].start_char <= edges[-1]:
                edges[-1] = max(end, edges[-1])
            else:
                edges += spans[0].start_char, end
        return edges

    def resolve(self, mention: Mention, depth: int = 0) -> list[int]:
        """The section that each of its numbers means, or `ROOT`. It is empty if none can be ours."""
        if mention.start not in self._resolved:
            self._resolved[mention.start] = self._resolve(mention, depth) if depth < len(_INTERCHANGEABLE) else []
        return self._resolved[mention.start]

    def _resolve(self, mention: Mention, depth: int) -> list[int]:
        provisions, owner, offset = self._provisions, mention.owner, self._offsets[mention.start]
        here = self._index.at(offset)
        if mention.within:
            outer = self.resolve(mention.within, depth + 1)
            if len(outer) != 1 or outer[0] == ROOT:
                return []
            return [self._inside(outer[0], mention, number) for number in mention.numbers]
        if not self._is_ours(mention, offset) or (here != ROOT and self._index.sections[here].start_char == offset):
            return []
        if owner and owner.startswith("this ") and (outer_kind := kind_of(owner[5:])):
            scope = provisions.enclosing(here, outer_kind)
            found = [self._inside(scope, mention, number) for number in mention.numbers] if scope != ROOT else []
            if any(section != ROOT for section in found):
                return found
        elif owner and owner != "here" and owner == self._own_name:
            here = ROOT
        return [self._find(here, mention, number) for number in mention.numbers]

    def _is_ours(self, mention: Mention, offset: int) -> bool:
        owner, kind = mention.owner, mention.kind
        if bisect_right(self._amending, offset) % 2:
            return owner == "this amendment"
        if owner:
            return owner == "here" or owner.startswith("this ") or (owner == self._own_name and not self._quotes_others)
        if self._frame.doc_type in COURT_PAPERS:  # `Part II-B` is the opinion's own, and `section 5` a statute's.
            return kind in SCHEDULES or (kind == "part" and mention.numbers[0].steps[0].lower() in ROMANS)
        if self._quotes_others and mention.numbers[0].head and kind not in SCHEDULES:
            return False
        return kind in self._own_kinds or kind in SCHEDULES or kind in CONTAINERS

    def _find(self, here: int, mention: Mention, number: Number) -> int:
        if not number.head:
            return self._relative(here, mention, number)
        if mention.kind in SUBDIVISIONS and number.head == 1:  # `paragraph 2`, in an article
            provision = self._provisions.enclosing(here, "section")
            if provision != ROOT and self._provisions.kinds[provision] in PROVISIONS:
                child = self._child(provision, number.steps[0])
                if child != ROOT and len(self._provisions.numbers[child]) == 1:
                    return self._descend(child, number, 1)
        return self._absolute(here, mention, number)

    def _relative(self, here: int, mention: Mention, number: Number) -> int:
        """`paragraph (b)` is the nearest (b) within the provision, unless this very paragraph has one in its text."""
        text, step = self._repaired.text, number.steps[0]
        top = self._provisions.enclosing(here, "section")
        scopes = [scope for scope in self._provisions.around(here) if scope >= top]
        for scope in reversed(scopes) if mention.kind == "subsection" else scopes:
            if (child := self._child(scope, step)) != ROOT:
                start = max(self._repaired.starts[self._repaired.paragraph_at(number.start)], number.start - _REACH)
                inline = [label for label in _INLINE.finditer(text, start, mention.start) if label[1] == step]
                inline = [label for label in inline if not kind_of(prose.last_word(text[start : label.start()]))]
                is_its_label = inline and self._index.at(int(self._repaired.offsets(inline[-1].start(1)))) == child
                return self._descend(child, number, 1) if is_its_label or not inline else ROOT
        return ROOT

    def _inside(self, outer: int, mention: Mention, number: Number) -> int:
        """`paragraph (2) of section 17`, `paragraph 4.1 of Schedule 2`."""
        child = self._child(outer, number.steps[0]) if number.head < 2 else ROOT
        if child != ROOT and self._provisions.kinds[child] in (None, mention.kind):
            return self._descend(child, number, 1)
        if number.head:
            return self._absolute(outer, mention, number, within=outer)
        return outer if self._prints(outer, number.steps[0]) else ROOT

    def _absolute(self, here: int, mention: Mention, number: Number, within: int = ROOT) -> int:
        """The longest start of the number that some section has is looked up, and the rest below that section."""
        provisions, kind, steps = self._provisions, mention.kind, number.steps
        for length in range(len(steps), 0, -1):
            namesakes = [
                section
                for spelling in _spellings(steps[:length])
                for section in provisions.numbered.get(spelling, ())[:_MOST_NAMESAKES]
                if self._index.holds(within, section)
            ]
            found = [section for section in namesakes if provisions.kinds[section] == kind]
            if found := found or [section for section in namesakes if self._may_be(kind, section, number)]:
                section = self._nearest(here, found, mention)
                return ROOT if section == ROOT else self._descend(section, number, length)
        return ROOT

    def _may_be(self, kind: str, section: int, number: Number) -> bool:
        """Its label has no word, or another than the reference has."""
        own = self._provisions.kinds[section]
        if kind in SCHEDULES or kind in CONTAINERS:
            return own is None and kind == "part" and number.steps[0].isalpha()
        if own is None:
            return number.head > 1 or kind in SUBDIVISIONS or self._label_counts[kind] < _FEWEST_LABELS
        is_loose = number.head > 1 or (self._frame.doc_type == "contract" and kind != "paragraph")
        is_unused = own != "article" and not self._label_counts[kind]
        return own in _INTERCHANGEABLE and kind in _INTERCHANGEABLE and (is_loose or is_unused)

    def _nearest(self, here: int, found: Sequence[int], mention: Mention) -> int:
        provisions, index = self._provisions, self._index
        schedule = provisions.schedule_of(here)
        if mention.kind not in SCHEDULES:
            homes = {section: provisions.schedule_of(section) for section in found}
            found = [section for section in found if index.holds(homes[section], here)]
            is_main = schedule in self._paragraphed or self._frame.doc_type in ("statute", "regulation")
            if is_main and mention.kind in PROVISIONS and mention.owner != "here":
                found = [section for section in found if homes[section] != schedule] or found
        # A section comes after all that hold it, so the innermost of them has the highest index.
        scopes = [index.common(here, section) for section in found]
        nearest = [section for section, scope in zip(found, scopes, strict=True) if scope == max(scopes)]
        nearest = [section for section in nearest if self._index.sections[section].designation] or nearest
        return nearest[0] if len(set(nearest)) == 1 else ROOT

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
        text = self._frame.source.text[start : min(end, start + _REACH)]
        return any(label in text for label in (f" ({step})", f"\n({step})", f" {step})", f" {step}. ", f"\n{step}. "))


def _spellings(steps: Steps) -> list[Steps]:
    """`Article 4` may be headed `ARTICLE IV`, and the other way round."""
    other = _OTHER_NUMERAL.get(steps[0]) if len(steps) == 1 else None
    return [steps, (other,)] if other else [steps]
