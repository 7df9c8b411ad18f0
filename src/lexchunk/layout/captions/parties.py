"""Reads whom a document binds, from its cover or its preamble."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from lexchunk.layout.captions import names
from lexchunk.layout.conventions.naming import Naming
from lexchunk.text import prose

BREAK = "¦"
"""Stands for the end of a paragraph, or of a line of a cover, in text that is otherwise one line."""

_LINE = re.compile(r"(.+)(\n*)(?=(.?))")
_WRAPS = 55
"""A longer line may have been ended by the margin."""
_PREAMBLE = 2500
_LONGEST_LIST = 1800
_LONGEST_LEAD = 400
_MOST_LISTS = 4
_MOST_PARTIES = 12
_LEAST_MENTIONS = 3
_LIST_END = re.compile(
    rf"""(?i: \b (?: whereas | recitals? | witnesseth | table\ of\ contents | now,?\ therefore
        | agrees?\ as\ follows ) \b
            | {BREAK}\ (?: dated? | as\ of | effective | background | article | contents ) \b )
       | (?: [)”"] | \b[a-z]{{4,20}} | \d{{4}} ) \. (?:\ {BREAK})? \ (?! (?i:and)\b | \(?\d\)) [A-Z\d(]""",
    re.VERBOSE,
)
_STOP = re.compile(r"(?<=[A-Za-z]{5})\. ")
_IS_MADE = re.compile(r"(?i)\b(?:made|entered|dated|effective|executed|agreed|concluded)\b|\bis$")
_NUMBER = r"(?: \(?(?:\d|[a-h]|[ivx]{1,4})\) | \d\. ) \ ?"
# A name, with the punctuation or word before it that may divide it from the party above.
_ENTRY = re.compile(
    rf"""(?P<lead> ^[\ :{BREAK}-]* | (?:[,;){BREAK}]\ ?){{1,6}} (?:(?i:and|&)\b[:;,]?[\ {BREAK}]+)?
        | \ (?i:and)\b:?[\ {BREAK}]+ )
         (?P<number>{_NUMBER})? (?:the\ )? (?=(?P<name>{names.NAME}))""",
    re.VERBOSE,
)
# `, a Delaware corporation`, `(the “Buyer”)`, `whose office is at`: what follows a party's name and no other.
_DESCRIPTION = re.compile(
    rf"""[,\ {BREAK}]* (?: \(?an?\ \w | \((?i:the\ |herein|hereafter|collectively|together)?[^()]{{0,40}}[“"‘]
       | (?:with|having|whose)\ (?:its|an?|offices?|registered|principal) | (?:located|residing)\ at
       | here\ ?in\ ?after | d/?b/?a\b | (?:incorporated|organi[sz]ed|registered)\ (?:in|under|and) )""",
    re.VERBOSE,
)
_TRADING_AS = re.compile(rf",?\ (?i:d/?b/?a|doing\ business\ as|trading\ as)\ (?P<name>{names.NAME})", re.VERBOSE)
_BODY = re.compile(r"WHEREAS|Whereas|RECITALS:|as follows|THEREFORE")
_ANY_NAME = re.compile(rf"(?<![\w&.’'-]) (?<!\ a\ ) (?<!\ an\ ) {names.NAME}", re.VERBOSE)
# On a cover, an address may follow the name with no comma between.
_UP_TO_FORM = re.compile(
    rf".+? [\ ,] {names.LEGAL_FORM}\.? (?=\ ) (?! \ (?:&|(?i:of|and)\ \D) | .*{names.LEGAL_FORM} | \ \w+$ )", re.VERBOSE
)
_DEFINES = re.compile(r"""[^()]{0,160}\((?:the |hereinafter[^()“"]{0,30}|collectively,? (?:the )?)?[“"]""")
# `Alder and Birch Hospital, Inc.` may be one name or two.
_FIRST_HALF = re.compile(r" [A-Z][a-z]{3,} and $")
_ASIDE = re.compile(r"\([^()]*(?:\([^()]*\)[^()]*)*\)|\[[^\[\]]*\]")
# In capitals, the words that follow a name look like more of it.
_AFTER_NAME = re.compile(r" (?:AND|And|A|AN|DATED|Dated|HAVING|WITH|AS|WHOSE|THIS|This|LOCATED|D/?B/?A)\b(?![.&/-]).*")
_BEFORE_NAME = re.compile(r"(?:(?:WHEREAS|Whereas|BETWEEN|Between|AND|And|BY|By|THIS|This|At)\b,? )+")
_SENTENCE_END = re.compile(r"(?<=[a-z]{3})(?<!Corp)(?<!Bros)\. (?!(?i:inc|llc|ltd)\b).*")


def find_parties(front: str, title: str | None, naming: Naming, text: str) -> tuple[str, ...]:
    """Of a document of no known kind, only a title shows that it has parties at all."""
    if not (naming.party_label or naming.party_lists) or (naming.needs_title and not title):
        return ()
    line = _as_one_line(front)
    labelled = naming.party_label.finditer(line) if naming.party_label else ()
    found = _distinct(_trimmed(match["party"]) for match in labelled)
    if naming.party_lists and not found:
        found = _listed_parties(line, naming.party_lists, naming.kinds) or _defined_bodies(line[:_PREAMBLE])
    if not found and title and (above := front.partition(title)[0].strip().rpartition("\n")[2]):  # a letterhead
        found = _distinct([names.tidy(above)] if _ANY_NAME.fullmatch(above) and names.is_body(above) else [])
    return found or (_publisher(line, text, naming.publisher) if naming.publisher else ())


def _as_one_line(front: str) -> str:
    """A short line, or a closed one with a gap under it, ends where it does by design; any other only wraps."""
    parts, wraps = [], False
    for text, gap, below in _LINE.findall(front):
        if len(text) <= _WRAPS or len(gap) == 1 or below.islower():
            wraps = len(text) > _WRAPS
        else:  # Text may be double-spaced, but a long title still ends with its line.
            wraps = text[-1].isalpha() and (wraps or not prose.is_title(text))
        parts.append(text if wraps else text + BREAK)
    return " ".join(parts)


def _listed_parties(front: str, openings: re.Pattern[str], kinds: re.Pattern[str] | None) -> tuple[str, ...]:
    """`front` is the start of the document as one line. A cover may list fewer parties than the preamble does."""
    best: tuple[str, ...] = ()
    lists = (opening for opening in openings.finditer(front) if _is_of_document(opening, kinds))
    for opening in islice(lists, _MOST_LISTS):
        if best and _BODY.search(front, 0, opening.start()):
            break
        found = _distinct(_listed(front[opening.end() : opening.end() + _LONGEST_LIST]))
        if len(best := max(best, found, key=len)) > 1:
            break
    return best


def _is_of_document(opening: re.Match[str], kinds: re.Pattern[str] | None) -> bool:
    """`This Lease is made between`, but not `In case of a conflict between`."""
    before = opening.string[max(0, opening.start() - _LONGEST_LEAD) : opening.start()]
    sentence = _STOP.split(before)[-1].rstrip()
    if " " in opening[0] or not sentence[-1:].isalpha() or _IS_MADE.search(sentence):
        return True
    return kinds is not None and kinds.search(sentence) is not None


def _defined_bodies(preamble: str) -> tuple[str, ...]:
    """The companies that an opening paragraph gives a short name: `Acme, Inc., a Utah corporation (the “Seller”)`.

    After the first, only those count that it describes too: the others are regulators, auditors and the like.
    """
    found = [
        match
        for match in _ANY_NAME.finditer(preamble)
        if names.has_legal_form(match[0])
        and _DEFINES.match(preamble, match.end())
        and not _FIRST_HALF.search(preamble, max(0, match.start() - 30), match.start())
    ]
    described = (match for match in found[1:] if preamble.startswith((", a ", ", an "), match.end()))
    return _distinct(_trimmed(match[0]) for match in (*found[:1], *described))


def _publisher(front: str, whole: str, form: re.Pattern[str]) -> tuple[str, ...]:
    """In a document that speaks as `we`: of the names that do so too, the one that it uses most."""
    if front.count(" we ") + front.count(" our ") < _LEAST_MENTIONS:
        return ()
    found = _distinct(_trimmed(match[match.lastindex or 0]) for match in form.finditer(front))
    mentions = {name: whole.count(name.split()[0].rstrip(",")) for name in found}
    best = max(mentions, key=lambda name: (mentions[name], names.has_legal_form(name), -len(name)), default=None)
    return (best,) if best and mentions[best] >= _LEAST_MENTIONS else ()


def _listed(text: str) -> Iterator[str]:
    if end := _LIST_END.search(text):
        text = text[: end.start() + (end[0].find(".") + 1)]
    asides = [aside.span() for aside in _ASIDE.finditer(text) if len(aside[0]) > len("(iii)")]
    taken = 0
    for entry in _ENTRY.finditer(text):
        start = entry.start("name")
        if start < taken or any(left < start < right for left, right in asides):
            continue
        name = _trimmed(entry["name"])
        stop = start + max(0, entry["name"].find(name)) + len(name)
        if _is_party(entry, name, text[stop : stop + 80], follows_name=entry.start() <= taken + 1):
            trading = _TRADING_AS.match(text, stop)
            taken = trading.end() if trading else stop
            yield f"{name} d/b/a {_trimmed(trading['name'])}" if trading else name


def _is_party(entry: re.Match[str], name: str, after: str, follows_name: bool) -> bool:
    """The other names in a list of parties are those of places, laws, officers and parent companies."""
    lead = entry["lead"].lower()
    is_described = _DESCRIPTION.match(after) is not None
    if names.has_legal_form(name):
        return True
    if not entry.start() or entry["number"]:
        return is_described or names.is_body(name) or (not entry.start() and names.is_proper(name))
    is_joined, is_apart = "and" in lead or "&" in lead, lead[0] in f");{BREAK}"
    if is_joined and (follows_name or is_apart):
        is_last = after[:2].strip() in ("", ".", BREAK)
        return is_described or sum([names.is_proper(name), is_last, names.is_body(name)]) > 1
    return (is_joined or is_apart) and is_described and " " in name and (names.is_proper(name) or names.is_body(name))


def _trimmed(name: str) -> str:
    if lead := _BEFORE_NAME.match(name):
        name = name[lead.end() :]
    if (tail := _AFTER_NAME.search(name)) and not _is_one_company(name, tail):
        name = name[: tail.start()]
    if company := _UP_TO_FORM.match(name):
        name = company[0]
    return names.tidy(_SENTENCE_END.sub("", name))


def _is_one_company(name: str, tail: re.Match[str]) -> bool:
    """`ACME BANK AND TRUST CO.`, as against `ACME INC. AND BIRCH CO.`"""
    before = name[: tail.start()]
    is_joined = tail[0].upper().startswith(" AND ") and len(tail[0].split()) <= 4
    return is_joined and not names.has_legal_form(before) and names.is_body(tail[0]) and prose.is_title(before)


def _distinct(found: Iterable[str]) -> tuple[str, ...]:
    """A name that is part of another is its short form."""
    by_letters: dict[str, str] = {}
    for name in filter(names.is_name, found):
        by_letters.setdefault("".join(filter(str.isalnum, name.lower())), name)
    whole = (
        name
        for letters, name in by_letters.items()
        if not any(
            letters != other and letters in (other[: len(letters)], other[-len(letters) :]) for other in by_letters
        )
    )
    return tuple(whole)[:_MOST_PARTIES]
