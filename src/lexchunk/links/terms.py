"""Where a document defines its terms, also in passing, and where it uses them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexchunk.links.mentions import CONTAINERS, SUBDIVISIONS, kind_of
from lexchunk.links.provisions import Provisions
from lexchunk.model.outline import ROOT
from lexchunk.model.ranges import Integers
from lexchunk.model.stages import Frame, Repaired
from lexchunk.model.words import Phrases, Words
from lexchunk.text import prose

_SAYS_WHAT = r"""(?: (?P<means> \ (?:shall\ )?(?:means?\b(?!\ that) | ha(?:s|ve)\ the\ (?:same\ )?meaning) )
                   | (?P<closes> \ ?[),;] | \ (?:and|or)\b ) | )"""
# Up to seven words that end no sentence. In single quotes, an apostrophe is one only before a letter.
_CURLY, _STRAIGHT, _SINGLE = (
    re.compile(
        rf"""{opening} \ ? (?P<term> [^\W_] {letter}*+ (?:\ +{letter}++){{0,6}}+ (?<![a-z]{{3}}\.) )
             (?P<stop>,)? \ ? {closing} {_SAYS_WHAT}""",
        re.VERBOSE,
    )
    for opening, letter, closing in (
        ("“", r"[\w'’&/.()-]", "”"),
        (r'"(?<![\w.,]")', r"[\w'’&/.()-]", '"'),
        ("‘", r"(?:[\w&/.()-]|’(?=\w))", "’’?"),
    )
)
_INTRODUCES = re.compile(
    r"""(?: \( \ ? (?: (?:the|an?|this|these) \ + )?
          | (?: , | \b(?:and|or|as|called|being) ) \ + (?:the|an?|this|these) \ +
          | \b (?:each|collectively|together|individually|jointly|here(?:in|after|inafter)) ,?
            \ + (?: (?:the|an?) \ + )?
          | [”"’] ,? \ (?:and|or) \ + ) $""",
    re.VERBOSE | re.IGNORECASE,
)
_NAMES = re.compile(
    r"(?:referred to(?: [a-z]+){0,5},? as|here(?:in|after|inafter) (?:called|known as))(?: the| an?)? +$", re.IGNORECASE
)
_POINTS_ELSEWHERE = re.compile(r"the meanings? (?:\w+ ){0,5}(?:in|by) |\b(?:is|as) defined in ")
_SCOPE = re.compile(
    r"\b(?:[Ii]n|[Ff]or\s+(?:the\s+)?purposes?\s+of)\s+this\s+([\w-]+)(?=[^.]{0,40}?(?:[,:—–“\"‘-]|\sthe\s))"
)
_HEAD = 250
"""A definition says where it holds, or that it is made elsewhere, within this many characters."""
_IS_LATIN = re.compile(r"[0-9A-Za-zÀ-ÿ].").match
_IS_CAPITAL = np.array([chr(code).isupper() for code in range(256)])
_OPENING_WORDS = Phrases(
    """The This These Those That Such Each Any All No A An Either Neither Both Every If In On Upon For To By With When
    Where Unless Its Their Our Your Other As At After Before During Under Should Notwithstanding""".split()  # noqa: SIM905
)


class Definition(NamedTuple):
    term: str
    position: int
    in_passing: bool = False


class Uses(NamedTuple):
    starts: Integers
    ends: Integers
    definitions: Integers
    """The position of the definition of each."""


def find_uses(frame: Frame, repaired: Repaired, provisions: Provisions) -> Uses | None:
    by_term: dict[str, list[Definition]] = defaultdict(list)
    for definition in sorted(_definitions(frame, repaired), key=lambda definition: definition.position):
        if _IS_LATIN(definition.term):
            by_term[definition.term].append(definition)
    if not by_term:
        return None
    terms, is_law = list(by_term), frame.doc_type in ("statute", "regulation")
    forms = {form: number for number, term in enumerate(terms) for form in _forms(term, is_law)}
    forms |= {term: number for number, term in enumerate(terms)}
    words = repaired.words
    firsts, lasts, which = words.find(Phrases(list(forms)))
    alone = _stand_alone(words, firsts, lasts)
    starts, ends = words.starts[firsts[alone]], words.ends[lasts[alone]]
    used = np.array([*forms.values()])[which[alone]]

    scopes = _Scopes(frame, repaired, provisions)
    homes = [scopes.homes(by_term[term]) for term in terms]
    definitions = np.array([own.get(ROOT, -1) for own in homes])[used]
    local = np.flatnonzero(np.array([own.keys() != {ROOT} for own in homes])[used])
    offsets = repaired.offsets(starts[local]).tolist()
    definitions[local] = [scopes.nearest(homes[term], at) for term, at in zip(used[local], offsets, strict=True)]
    return Uses(starts[definitions >= 0], ends[definitions >= 0], definitions[definitions >= 0])


def _definitions(frame: Frame, repaired: Repaired) -> Iterator[Definition]:
    text, previous, is_quoting = repaired.text, None, frame.habits.quotes_definitions
    for paragraph, start in zip(repaired.paragraphs, repaired.starts, strict=False):
        if paragraph.defined_term and paragraph.defined_term != previous:  # the items of a definition have its term too
            term = paragraph.defined_term.removeprefix("the ")
            yield Definition(term, start + max(0, paragraph.text.find(term)))
        previous = paragraph.defined_term
    curly = repaired.matches(_CURLY, repaired.places_of("“")) + repaired.matches(_SINGLE, repaired.places_of("‘"))
    for match in chain(curly, _STRAIGHT.finditer(text) if '"' in text else ()):
        words, start = prose.squeeze(match["term"]), match.start()
        term = words.removeprefix("the ")
        if match["means"]:
            if not is_quoting and "this definition" not in text[max(0, start - 40) : start].rpartition("\n")[2]:
                yield Definition(term, start + 1)
        elif (term[0].isupper() and (" " not in term or prose.is_title(term))) or (term != words and not is_quoting):
            before = text[max(0, start - _HEAD) : start].rpartition("\n")[2]
            is_enclosed = (match["closes"] or match["stop"]) and before.rfind("(") > before.rfind(")")
            may_be_named = " as " in before[-9:] or "called" in before[-12:]
            if (is_enclosed and _INTRODUCES.search(before[-24:])) or (may_be_named and _NAMES.search(before[-60:])):
                yield Definition(term, start + 1, in_passing=True)


def _forms(term: str, is_law: bool) -> list[str]:
    """Singular and plural. A term in lower case may open a sentence, and one in capitals be used without them."""
    spellings = [term, term[0].upper() + term[1:]]
    if term.isupper() and len(term) > 4:
        spellings.append(term.title())
    elif is_law and " " in term and term[1:].islower():  # `Business day means`
        spellings.append(term.lower())
    forms: list[str] = []
    for word in spellings:
        if word.endswith("s"):
            other = f"{word[:-3]}y" if word.endswith("ies") else f"{word}es" if word.endswith("ss") else word[:-1]
        else:
            other = f"{word[:-1]}ies" if word[-1] == "y" and word[-2:-1] not in "aeou" else f"{word}s"
        forms += word, other
    return forms


def _stand_alone(words: Words, firsts: Integers, lasts: Integers) -> NDArray[np.bool_]:
    """Not inside a longer term, a compound such as `third-party`, or a name such as `Acme Trust Company`."""
    raw, starts = words.raw, words.starts
    before, after = np.maximum(firsts - 1, 0), np.minimum(lasts + 1, len(starts) - 1)
    is_plain = np.zeros(len(starts), bool)  # Its capital is no sign of a name.
    is_plain[before] = _OPENING_WORDS.places_of(words.hashes[before]) >= 0
    is_plain[firsts] = is_plain[lasts] = True
    # One row for the word on each side, and the term's own word next to it.
    neighbours, own, left = np.array([[before, after], [firsts, lasts], [before, lasts]])
    are_capitals = _IS_CAPITAL[raw[starts[neighbours]]] & _IS_CAPITAL[raw[starts[own]]]
    between = np.where(words.runs_on(left), raw[words.ends[left]], 0)
    is_joined = (between == ord("-")) & (raw[words.ends[left] + 1] != ord("-"))
    is_joined |= (between == ord(" ")) & are_capitals & ~is_plain[neighbours]
    return np.asarray(~is_joined.any(axis=0) & (firsts > np.maximum.accumulate(np.append(-1, lasts))[:-1]))


class _Scopes:
    def __init__(self, frame: Frame, repaired: Repaired, provisions: Provisions) -> None:
        self._source, self._repaired, self._provisions = frame.source.text, repaired, provisions

    def homes(self, definitions: list[Definition]) -> dict[int, int]:
        """For each section, the position of the definition that holds in it, unless one further in does."""
        text, provisions = self._repaired.text, self._provisions
        homes: dict[int, int] = {}
        # `“Seller” has the meaning given in the preamble` gives way to the preamble.
        if len(definitions) > 1:
            definitions.sort(key=lambda one: bool(_POINTS_ELSEWHERE.search(text, one.position, one.position + 90)))
        for definition in definitions:
            section = provisions.index.at(offset := self._repaired.offset(definition.position))
            scope = self._scope(definition, section, offset)
            if scope == ROOT and homes:
                scope = provisions.schedules[section]
            homes.setdefault(scope, definition.position)
        return homes

    def _scope(self, definition: Definition, section: int, offset: int) -> int:
        provisions = self._provisions
        if section == ROOT:
            return ROOT
        if definition.in_passing:  # A statute's `(“the relevant period”)` holds in its section.
            aside = self._repaired.text[max(0, definition.position - 80) : definition.position].rpartition("(")[2]
            is_local = definition.term.islower() or "in this section" in aside
            return provisions.enclosing(section, "section") if is_local else ROOT
        for above in list(provisions.around(section))[:3]:
            start = provisions.sections[above].start_char
            head = self._source[start : min(offset + 1, start + _HEAD)]
            if "this" in head and (words := _SCOPE.search(head)):
                kind = kind_of(words[1])
                if kind in SUBDIVISIONS and kind not in CONTAINERS:
                    return provisions.index.parents[above] if len(provisions.sections[above].designation) > 1 else above
                return provisions.enclosing(section, kind)
        return ROOT

    def nearest(self, homes: dict[int, int], offset: int) -> int:
        around = self._provisions.around(self._provisions.index.at(offset))
        return homes.get(next((section for section in around if section in homes), ROOT), -1)
