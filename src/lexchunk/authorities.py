"""Finds the citations that have a fixed grammar, and gives each one spelling.

A document's own `citation` and the targets of links to it are both spelt here, so that they are equal.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple


class Authority(NamedTuple):
    """A range of the text, and what it cites."""

    start: int
    end: int
    target: str
    kind: str
    """`case`, `ecli`, `act` (of the EU), `law` (of Congress), `code` (a U.S.C. or C.F.R. title) or `provision`."""


# Each pattern opens with a literal, which the engine finds many times faster, and looks back for what comes before.
_BRACKETED = re.compile(
    r"""\[ (?P<year> (?:1[89]|20)\d\d ) \] \s* (?P<volume>\d\s+)?
        (?P<court> (?:[A-Z]\.){2,6} | All\ ER | Ch | Fam | [A-Z]{2}[A-Za-z]{0,8} (?:\s+(?:Civ|Crim|Admin|CIV|CRIM))? )
        \.? \s+ 0* (?P<number>\d{1,6}) \b (?![/-]\d)
        (?: \s* \( (?P<division> Ch|Q\.?B|K\.?B|Admin|Admlty|Comm|Fam|Pat|TCC|IPEC|Costs|SCCO|Mercantile
                               | IAC|AAC|LC|TC|GRC|PC|B|KLR|SC|HL ) \.? \) )?""",
    re.VERBOSE | re.IGNORECASE,
)
# Without brackets only the court tells a citation from `2019 USD 300`: Canada's courts, and those of some US states.
_COURTS = r"""SCC|CSC|FCA?|CAF|TCC|CMAC|CHRT|CanLII
    | (?:AB|BC|MB|NB|NL|NS|NWT|NU|ON|PE|QC|SK|YK) (?:CA|SC|QB|KB|PC|CJ|CS|CQ|TD|SCDC|HRT)
    | (?:IL|ND|UT|WI) (?:\ App (?:\ \(\d[a-z]{1,2}\))? )? | OK (?:\ CR|\ CIV\ APP)? | COA? | ME|MT|SD|VT|WY"""
_UNBRACKETED = [
    re.compile(rf"{year} (?<![\w/,.-]....) (?: \s+ (?:{_COURTS}) \s+ | -(?:Ohio|NMSC|NMCA)- ) \d{{1,6}} \b", re.VERBOSE)
    for year in (r"20\d\d", r"199\d")
]
_ECLI = re.compile(r":\d{4}:[A-Z\d](?:[A-Z\d]|\.(?=[A-Z\d])){0,24}")
_ECLI_COURT = re.compile(r"\b(?:ECLI: ?(?P<named>[A-Z]{2}:[A-Z][A-Z\d]{0,6})|(?P<bare>EU:[CTF]))$")

_ACTS = {
    "Regulation": "regulation règlement verordnung reglamento regolamento regulamento verordening",
    "Directive": "directive richtlinie directiva direttiva diretiva richtlijn",
    "Decision": "decision décision beschluss decisión decisione decisão besluit",
}
_TREATIES = {
    "EU": "eu ue",
    "EC": "ec ce eg",
    "EEC": "eec cee ewg eeg",
    "Euratom": "euratom",
    "CFSP": "cfsp",
    "JHA": "jha",
}
_IN_ENGLISH = {word: english for english, words in (_ACTS | _TREATIES).items() for word in words.split()}
_TREATY = "|".join(" ".join(_TREATIES.values()).split())
_ACT_NUMBER = re.compile(rf"/(?<=\d/)(?P<second>\d{{1,4}})(?:/(?P<treaty>(?i:{_TREATY}))\b|(?![\d/]))")
_ACT_NAME = re.compile(
    rf"""\b (?P<act>{"|".join(" ".join(_ACTS.values()).split())}) \s+
         (?: \( (?P<treaty> (?:{_TREATY}) (?:,\s*euratom)? ) \) \s* )?
         (?: n[or°º.]{{1,3}} \s* )? (?P<first>\d{{1,4}}) $""",
    re.VERBOSE | re.IGNORECASE,
)
_RENUMBERED = 2015
"""Since this year the EU puts the year first, and no `No` before it."""

_PUBLIC_LAW = re.compile(r"P(?:ub(?:lic|\.) ?L(?:aw|\.)|UBLIC LAW|\. ?L\.) ?(?:No\. ?)?(\d{2,3})[-–—](\d{1,4})\b")

_CODES = {
    "U.S.C.": re.compile(r"U(?:\. ?S\. ?C(?:\.(?: ?[AS]\.)?|ode\b|\b)|SC[AS]?\b)"),
    "C.F.R.": re.compile(r"C(?:\. ?F\. ?R\b\.?|FR\b)"),
}
_TITLE = re.compile(r"(?<![\w.,/-])([1-5]?\d)\s+$")
_SUBDIVISIONS = r"(?:\ ?\(\w{1,4}\))*+"
_PROVISION = (
    r"(?P<number> (?:\d++[-–](?=\d++\.\d))? \d++ [a-zA-Z]{0,3} (?:\.\d++[a-zA-Z]?)? (?:[-–]\d++[a-z]?)? ) (?!\w)"
)
_FIRST_PROVISION = re.compile(
    rf""",? \s* (?P<words> (?P<sign> §\s?§? | [Ss]ec(?:tion)?s?\.? | (?P<part>[Pp](?:ar)?ts?\.?) )? \s*
         {_PROVISION} {_SUBDIVISIONS} )""",
    re.VERBOSE,
)
# Not the `28` of `§§ 1981, 28 U.S.C. § 1331`
_NEXT_PROVISION = re.compile(
    rf"(?:,|,?\s(?:and|or|&)) \s+ (?P<words> {_PROVISION} {_SUBDIVISIONS} ) (?!\s+[A-Z][.A-Z]|\s+Stat)", re.VERBOSE
)
_REACH = 50
"""How far before its literal a citation may start."""


def find_authorities(text: str) -> list[Authority]:
    """Neutral citations, ECLIs, EU acts, public laws, and titles and sections of the U.S.C. and C.F.R., in order."""
    laws = [Authority(*law.span(), f"Public Law {law[1]}-{law[2]}", "law") for law in _PUBLIC_LAW.finditer(text)]
    return sorted([*laws, *_cases(text), *_eclis(text), *_acts(text), *_codes(text)])


def spelling_of(citation: str) -> str:
    """The one spelling of a citation that stands alone. One of another kind is given back as it is."""
    found = find_authorities(citation)
    return found[-1].target if found and found[-1].end >= len(citation.rstrip(". ")) else citation


def _before(pattern: re.Pattern[str], match: re.Match[str]) -> re.Match[str] | None:
    return pattern.search(match.string, max(0, match.start() - _REACH), match.start())


def _cases(text: str) -> Iterator[Authority]:
    for match in _BRACKETED.finditer(text):
        court = match["court"].replace(".", "").replace("CIV", "Civ").replace("CRIM", "Crim")
        if sum(map(str.isupper, court)) > 1 or court in ("Ch", "Fam"):
            division = (match["division"] or "").replace(".", "")
            division = division.title() if len(division) > 4 or division in ("CH", "FAM", "COMM", "PAT") else division
            words = (
                f"[{match['year']}] {match['volume'] or ''} {court} {match['number']} {division and f'({division})'}"
            )
            yield Authority(*match.span(), " ".join(words.split()), "case")
    for pattern in _UNBRACKETED:
        for match in pattern.finditer(text):
            yield Authority(*match.span(), " ".join(match[0].split()), "case")


def _eclis(text: str) -> Iterator[Authority]:
    for match in _ECLI.finditer(text):
        if court := _before(_ECLI_COURT, match):
            yield Authority(court.start(), match.end(), f"ECLI:{court['named'] or court['bare']}{match[0]}", "ecli")


def _acts(text: str) -> Iterator[Authority]:
    """`Regulation 123/04` may be Ontario's, so with no treaty it counts only after the same act was cited in full."""
    known: dict[tuple[str, str], str] = {}
    for match in _ACT_NUMBER.finditer(text):
        if not (name := _before(_ACT_NAME, match)) or not (act := _IN_ENGLISH.get(name["act"].lower())):
            continue
        number = f"{name['first']}/{match['second']}"
        if treaties := re.findall(r"\w+", name["treaty"] or match["treaty"] or ""):
            treaty = ", ".join(_IN_ENGLISH.get(word.casefold(), word) for word in treaties)
            is_old = int(name["first"]) < _RENUMBERED or not treaty.startswith("EU") or match["second"] == "2014"
            if not is_old or act == "Regulation":
                known[act, number] = f"{act} ({treaty}) {'No ' * is_old}{number}"
            else:
                known[act, number] = f"{act} {number}/{treaty}"
        if target := known.get((act, number)):
            yield Authority(name.start(), match.end(), target, "act")


def _codes(text: str) -> Iterator[Authority]:
    """`42 U.S.C. § 1983` cites both the title, which is how a document of the code is cited, and its section."""
    for code, pattern in _CODES.items():
        for match in pattern.finditer(text):
            if not (title := _before(_TITLE, match)):
                continue
            yield Authority(title.start(), match.end(), f"{title[1]} {code}", "code")
            provision = first = _FIRST_PROVISION.match(text, match.end())
            while first and provision:
                number = provision["number"].replace("–", "-")
                is_part = first["part"] or (code == "C.F.R." and "." not in number)
                # A dash after a digit makes a range of the U.S.C., and after a letter a number: `2000e-5`.
                is_list = bool(re.fullmatch(r"§\s?§|.*s\.?", first["sign"] or ""))
                number = (
                    re.sub(r"^([\d.]+)-.*", r"\1", number)
                    if code == "U.S.C." or (is_list and "." in number.partition("-")[0])
                    else number
                )
                target = f"{title[1]} {code} {'pt.' if is_part else '§'} {number}"
                yield Authority(*provision.span("words"), target, "provision")
                provision = _NEXT_PROVISION.match(text, provision.end()) if is_list else None
