"""Whether a reference is to the document's own provision, or to another instrument's."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence

from lexchunk.links.mentions import PROVISIONS, SCHEDULES, Mention, kind_of
from lexchunk.links.provisions import Provisions
from lexchunk.model.outline import ROOT
from lexchunk.model.stages import Frame, Repaired
from lexchunk.model.words import Phrases
from lexchunk.text import prose

_THIS = re.compile(r"[Tt]his ([A-Z]\w+|section|clause|article|rule|regulation)")
_AMENDMENT = re.compile(
    r"""(?: (?<=[irb][se]\ ) | (?<=(?:reby|ther)\ ) ) amended
        (?: (?P<follows> ,?\ as\ follows | \ in\ accordance\ with\ (?:sub|sec|para) ) | \ ?[—:–]
          | ,?\ (?: to\ (?:read|add) | in\ (?:its|their|sub|sec|para|the\ def) | and\ restated\ (?:in|to|as)
                  | by\ (?:the\ )?(?:add|insert|delet|strik|substitut|replac|repeal|omit|renumber|redesign) ) )
      | (?<=\ ) (?: insert(?:ed)? | substituted?(?:\ therefor)? ) (?:\ ?[—:–]|\ [“‘"])""",
    re.VERBOSE,
)
_THIS_WORDS, _AMENDING_WORDS = Phrases(["This", "this"]), Phrases(["amended", "insert", "inserted", "substitute"])
_AMENDING_TITLE = re.compile(r"\bamend(?:ment|ing)\b(?!s? (?:and|or)\b)|\bto amend\b", re.IGNORECASE)
_LAWS = prose.words("act code law directive ordinance")
"""A law always says `this Act` of itself, so `the Act` is another."""
_FEWEST_ARTICLES = 10


def is_court_paper(frame: Frame, provisions: Provisions) -> bool:
    """A court's own statute may have been taken for one."""
    return (
        frame.doc_type in ("opinion", "filing", "transcript") and provisions.kinds.count("article") < _FEWEST_ARTICLES
    )


class Ownership:
    def __init__(self, frame: Frame, repaired: Repaired, provisions: Provisions, mentions: Sequence[Mention]) -> None:
        self._repaired, self._provisions = repaired, provisions
        self.is_court_paper = is_court_paper(frame, provisions)
        self._is_filing = frame.doc_type == "filing"
        self._is_amendment = bool(_AMENDING_TITLE.search(frame.caption.title or ""))
        self._amending, selves = list[int](), Counter[str]()
        if not self.is_court_paper:
            self._amending = self._amending_edges()
            selves.update([this[1].lower() for this in repaired.matches(_THIS, repaired.words.starts_of(_THIS_WORDS))])
        name = next((name for name, _ in selves.most_common() if not kind_of(name)), "act")
        self._own_name = None if name in _LAWS or self._is_amendment else f"the {name}"
        """A contract that says `this Agreement` may say `the Agreement` too."""

        # Regulations that speak of `regulation 3` and `section 7 of the Act` mean the Act by a bare `section 9` too.
        self._balance: Counter[str] = Counter()
        for mention in mentions:
            self._balance[mention.kind] += -1 if mention.owner in ("other", "the act") else 1
        usual = PROVISIONS if frame.doc_type in ("regulation", "statute") else {"section", "clause", "article"}
        own = {*selves, *provisions.kinds, *(kind for kind in usual if self._balance[kind] > 0)} & PROVISIONS
        self._foreign_kinds = PROVISIONS - (own or {"section"}) - {"recital"}

    def _amending_edges(self) -> list[int]:
        """Where the source's amending provisions start and end, in turn."""
        repaired, index = self._repaired, self._provisions.index
        edges: list[int] = []
        for match in repaired.matches(_AMENDMENT, repaired.words.starts_of(_AMENDING_WORDS)):
            spans = repaired.paragraphs[repaired.paragraph_at(match.start())].spans
            section = index.at(spans[0].start_char)
            if match["follows"]:  # `(1) The Act is amended as follows.` governs its siblings.
                section = self._provisions.enclosing(section, "section")
            end = max(spans[-1].end_char, 0 if section == ROOT else index.sections[section].end_char)
            if edges and spans[0].start_char <= edges[-1]:
                edges[-1] = max(end, edges[-1])
            else:
                edges += spans[0].start_char, end
        return edges

    def is_ours(self, mention: Mention, offset: int) -> bool:
        owner, kind, first = mention.owner or "", mention.kind, mention.numbers[0]
        is_here = owner.startswith(("here", "this"))
        if bisect_right(self._amending, offset) % 2:
            return owner == "this amendment"
        if self.is_court_paper:  # `paragraph 12 above` and `Part II` are its own, and `section 5 above` is quoted.
            if (owner and not is_here) or self._is_quoted(mention.start):
                return False
            if kind in ("part", "section"):
                return first.steps[0].isupper() and first.head > 0 and (is_here or self._balance[kind] > 0)
            return (kind == "paragraph" and is_here and first.head > 0) or (
                kind in SCHEDULES and (is_here or self._is_filing)
            )
        if owner:
            return is_here or owner == self._own_name
        if self._is_amendment and first.head and kind not in SCHEDULES:
            return False
        return kind not in self._foreign_kinds

    def _is_quoted(self, position: int) -> bool:
        start = self._repaired.starts[self._repaired.paragraph_at(position)]
        before = self._repaired.text[max(start, position - 2000) : position]
        return before.rfind("“") > before.rfind("”") or before.count('"') % 2 == 1
