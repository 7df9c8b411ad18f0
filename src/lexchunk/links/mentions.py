"""Reads references to provisions, such as `paragraphs (2) and (3) of section 17`, without looking at the outline."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from lexchunk.model.stages import Repaired
from lexchunk.model.words import Phrases
from lexchunk.text import prose

SCHEDULES = prose.words("schedule exhibit annex annexure appendix attachment addendum")
CONTAINERS = prose.words("part subpart chapter subchapter title subtitle division")
PROVISIONS = prose.words("section article clause rule regulation recital")
SUBDIVISIONS = prose.words(
    "paragraph subsection subclause subparagraph subarticle subregulation subrule subdivision point"
)

_TIERS = SCHEDULES, CONTAINERS, {"article"}, PROVISIONS - {"article"}, {"subsection"}, {"paragraph"}
_RANKS = {kind: rank for rank, kinds in enumerate(_TIERS) for kind in kinds}
_KINDS = sorted(SCHEDULES | CONTAINERS | PROVISIONS | SUBDIVISIONS)
_SHORT = {"sec": "section", "art": "article", "para": "paragraph", "subsec": "subsection"}
_SPELLINGS = (
    {kind: kind for kind in _KINDS} | _SHORT | {f"sub-{kind[3:]}": kind for kind in _KINDS if kind[:3] == "sub"}
)
_SPELLINGS |= {f"{word}s": kind for word, kind in _SPELLINGS.items()} | {"annexes": "annex", "appendices": "appendix"}
_SPELLINGS |= {"§": "section", "§§": "section", "¶": "paragraph", "¶¶": "paragraph"}
_FORMS = {form for word in _SPELLINGS if word.isalpha() for form in (word, word.capitalize(), word.upper())}
_PHRASES = Phrases([*_FORMS])
_SIGN = re.compile("§§?+|¶¶?+")

_ENCLOSED = r"\( (?: \d{1,3}[A-Za-z]{0,2} (?:\.\d)? | [a-z]{1,2} | [A-Z] | AA|BB|CC | [ivx]{3,6} | [IVX]{2,6} ) \)"
_HEAD = r"""(?: \d{1,5}+ (?:[A-Z]{1,3}|[a-z])? (?: \.\d++[A-Za-z]? | \.[A-Za-z]\b | -\d{3,}+ ){0,9}+
              | (?: [IVXL]{1,6} (?:–[A-H]\b)? | [A-Z] ) (?: [.-] (?:\d++|[A-Z]\b) | \d\d? ){0,9}+ ) (?!\w)"""
_NUMBER = rf"(?P<number> (?: (?P<head>{_HEAD}) | {_ENCLOSED} ) (?: [.\ ]? {_ENCLOSED} ){{0,9}}+ )"
_TITLE = r"(?: \ +[(\[] [“\"‘]? [A-Z] [^()\[\]\n]{2,80} [)\]] )?+"
_FIRST = re.compile(rf"(?P<stop>\.)? \ *+ [“\"]? {_NUMBER} [”\"]? {_TITLE}", re.VERBOSE)
_JOINER = r"(?: ,? \ + (?i: and/or | and | or | & | to | through(?:\ and\ including)? ) \ + | ,\ * | \ ?[-–]\ ? )"
_UNIT = r"(?: ,\d{3} | \ ?% | \ (?i: (?:business\ |working\ |calendar\ )? (?:day|week|month|year|per\ ?cent) ) )"
_NEXT = re.compile(rf"{_JOINER} {_NUMBER} {_TITLE} (?!{_UNIT})", re.VERBOSE)
_ENDS_LIST = re.compile(r"[.,;:)\n]| +(?i:of|and|or|to|above|below|here\w+|shall|will|do|are|is|appl\w+|in|through)\b")
_STEP = re.compile(r"[^\W_]+")

_ASIDE = r"(?: ,?\ +(?:inclusive|et\ seq\.?) | ,\ (?:the\ )?\w+\ (?:sub)?(?:paragraph|sentence|indent) )*+ ,?"
_WITHIN = re.compile(rf"{_ASIDE} \ + \(? (?i:of|to|in) \]? \ + \(? (?i:this\ +|the\ +)?", re.VERBOSE)
_BESIDE = re.compile(r",? +(?:and/or|and|or|to|through|read with) +|, +")
_OWNER = re.compile(
    rf"""{_ASIDE} \ + \(?
    (?: (?P<here> (?i: here(?:of|to|in|under) | above | below ) | supra | infra ) \b
      | (?i:of|to|in) \ + (?i:this|these|the\ present) \ + (?P<this>[\w-]+)
      | (?i:of\ +the) \ + (?P<the>\w++) (?! \ + (?:[A-Z(\d]|of\ [A-Z\d]|on\b|dated|between) | [-’'] )
      | (?i: of | there(?:of|to|in|under) ) \b
      | (?:to|in|(?:promulgated\ )?under) \ (?:the|that|such) (?:\ [A-Z\d][\w-]*){{0,6}}
        \ (?:Act|Code|Regulations?|Rules|Convention|Directive|Order|Agreement) \b
      | (?:[A-Z][\w.]+\ ){{0,5}} (?:Act|Code|Statutes|Stats?\.|Constitution) (?!\w)
      | (?P<acronym> (?<!,\ ) [A-Z][A-Za-z]{{0,3}}[A-Z] \b (?!\ [A-Z]{{4}}) ) )""",
    re.VERBOSE,
)
# `42 U.S.C. § 5`, `the Act, section 4`, `under Treasury Regulation Section 1.83`
_OWNER_BEFORE = re.compile(
    r"""(?: \b (?: Code | Act | Statutes | Constitution | Regulations? | [A-Z]{3,5} ) ,?
          | \b (?: (?:19|20)\d\d | [A-Z]\w*\. | title\ \d+ | ch\.\ \d+ | ed\. ) ,
          | \b (?: [A-Z]\.[A-Z] | Stats? | Ann | Regs? | Const | Proc | Civ ) \.
          | [a-z,] (?:\ [A-Z][\w’'-]*)+ ) \ +$""",
    re.VERBOSE,
)
_POINTING_WORDS = {"this": "this", "these": "this", "said": "other", "former": "other", "new": "other"}
_MOST_STEPS = 20
_REACH = 28


@dataclass(slots=True)
class Number:
    start: int
    end: int
    steps: tuple[str, ...]
    """`4`, `2` and `b` for `4.2(b)`."""
    head: int
    """How many of the steps stand before the first bracket."""


@dataclass(slots=True)
class Mention:
    start: int
    end: int
    kind: str
    numbers: list[Number]
    owner: str | None = None
    """Whose provision the words round it say that it is: `here`, `other`, `this`, `this article` or `the agreement`."""
    within: Mention | None = None
    """The mention that it is a part of."""


def kind_of(word: str) -> str | None:
    """`section` for `Secs.` or `§`."""
    return _SPELLINGS.get(word.lower().rstrip("."))


@lru_cache(maxsize=8192)
def steps_of(number: str) -> tuple[str, ...]:
    return tuple(_STEP.findall(number))


def find_mentions(repaired: Repaired, is_court_paper: bool) -> list[Mention]:
    """A court's paper cites many numbered sections, none of them its own, so those are not read."""
    text, words = repaired.text, repaired.words
    found = words.sifted(_PHRASES)
    following = words.starts.take(found + 1, mode="clip")
    found = found[(words.raw[following] < ord("a")) | (words.raw[following - 1] == ord("("))]
    ranges = [*zip(words.starts[found].tolist(), words.ends[found].tolist(), strict=True)]
    ranges = [(start, end) for start, end in ranges if text[start:end] in _FORMS]
    for sign in "¶" if is_court_paper else "§¶":
        ranges += [match.span() for match in repaired.matches(_SIGN, repaired.places_of(sign))]
    mentions: list[Mention] = []
    for start, end in sorted(ranges):
        if text[start - 1] == "-" and text[start - 4 : end].lower() in _SPELLINGS:  # `sub-clause`
            start -= 4
        word = text[start:end].lower()
        if is_court_paper and _SPELLINGS[word] in PROVISIONS and text[end + 1 : end + 2].isdigit():
            continue
        first = _FIRST.match(text, end) if not mentions or mentions[-1].end <= start else None
        if first and (not first["stop"] or word.removesuffix("s") in _SHORT):
            mentions.append(_read(text, start, word, first))
    for mention, following in reversed(list(pairwise(mentions))):
        _relate(text, mention, following)
    return mentions


def _read(text: str, start: int, word: str, match: re.Match[str]) -> Mention:
    numbers = [Number(start, match.end("number"), steps_of(match["number"]), len(steps_of(match["head"] or "")))]
    end, sure = match.end(), 1
    is_plural = word[-1] == "s" or word in ("§§", "¶¶")
    while (more := _NEXT.match(text, end)) and (number := _listed(numbers[-1], more)):
        numbers.append(number)
        end = more.end()
        # `Section 4(a), or (b) the buyer fails` lists no second provision.
        if (is_plural and more["head"]) or _ENDS_LIST.match(text, end):
            sure = len(numbers)
    return Mention(start, end, _SPELLINGS[word], numbers[:sure], _owner(text, start, end))


def _owner(text: str, start: int, end: int) -> str | None:
    in_capitals = text[start : start + 3].isupper()  # There, any word looks like the `BGB` of `§ 305 BGB`.
    if (after := _OWNER.match(text, end)) and not (in_capitals and after["acronym"]):
        if named := (after["this"] and f"this {after['this']}") or (after["the"] and f"the {after['the']}"):
            return named.lower()
        return "here" if after["here"] else "other"
    words = text[max(0, start - _REACH) : start]
    previous = prose.last_word(words.rstrip(" "))
    if previous.lower() in _POINTING_WORDS or (previous.isalpha() and previous.islower()):
        return _POINTING_WORDS.get(previous.lower())
    before = _OWNER_BEFORE.search(words)
    return "other" if before and not (in_capitals and previous.isupper() and previous.isalpha()) else None


def _listed(previous: Number, match: re.Match[str]) -> Number | None:
    """The next number of a list, in full: `15(b)` for the `(b)` of `15(a), (b)`."""
    steps = steps_of(match["number"])
    if match["head"]:
        is_alike = previous.head and previous.steps[0][0].isdigit() == steps[0][0].isdigit()
        return Number(*match.span("number"), steps, len(steps_of(match["head"]))) if is_alike else None
    for level in reversed(range(previous.head, len(previous.steps))):
        if _follows(previous.steps[level], steps[0]):
            return Number(*match.span("number"), (previous.steps[:level] + steps)[:_MOST_STEPS], previous.head)
    return None


def _follows(step: str, later: str) -> bool:
    if step[0].isdigit() or later[0].isdigit():
        return step[0].isdigit() == later[0].isdigit()
    are_roman = [not name.lower().strip("ivx") for name in (step, later)]
    is_next = len(step) == len(later) == 1 and 0 < ord(later) - ord(step) < 4
    return step.islower() == later.islower() and (is_next or are_roman[0] == are_roman[1])


def _relate(text: str, mention: Mention, following: Mention) -> None:
    """`paragraph 2 of Article 6`, `Article 6, paragraph 2`, and `section 5 and section 6 of the Act`."""
    if following.start - mention.end > 2 * _REACH:
        return
    between = text[mention.end : following.start]
    if _WITHIN.fullmatch(between):
        mention.owner, mention.within = None, following
    elif between.strip(" ") in (",", "", "(") and _is_part_of(following, mention):
        mention.owner, mention.within = following.owner or mention.owner, following.within
        following.owner, following.within = None, mention
    elif _BESIDE.fullmatch(between):
        if not mention.owner and mention.kind == following.kind:
            mention.owner, mention.within = following.owner, following.within
        elif not mention.owner and following.owner == "other":
            mention.owner = "other"


def _is_part_of(inner: Mention, outer: Mention) -> bool:
    """Not in the list `section 3, subsection 4(2)`."""
    is_whole_number = outer.kind == "section" and len(inner.numbers[0].steps) > 1 and inner.numbers[0].head > 0
    return _RANKS.get(outer.kind, len(_RANKS)) < _RANKS.get(inner.kind, len(_RANKS)) and not is_whole_number
