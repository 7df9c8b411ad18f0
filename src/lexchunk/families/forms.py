"""How each kind of document states its own citation, and how a place in it is cited."""

from __future__ import annotations

import re
from typing import NamedTuple

_YEAR = r"(?:1[89]|20)\d\d"

ENACTMENT = re.compile(
    rf"""(?i:public\ law)\ \d{{2,3}}[-–]\d{{1,4}} | (?i:executive\ order|proclamation)\ \d{{4,5}}
      | (?:H\.\ ?R\.|S\.|[HS]\.\ ?(?:J\.|CON\.)?\ ?RES\.)\ \d{{1,5}}$
      | (?:R\.)?S\.(?:[A-Z]\.){{1,3}},?\ {_YEAR},\ c\.\ [A-Z\d][\w.-]*(?:\ \(\w+\ Supp\.\))? | (?:SOR|SI)/\d{{2,4}}-\d+
      | C\.R\.C\.,\ c\.\ \d+ | {_YEAR}\ (?:c\.|CHAPTER|asp|No\.)\ \d{{1,4}}$ | (?:Cap\.|CAP\.)\ ?\d{{1,4}}[A-Z]?\b
      | (?:[A-Z][\w-]*\ ){{0,3}}? (?i: (?:act|law|ordinance|decree|resolution|legal\ notice|s\.i\.|l\.n\.)\s
            (?: (?:no\.?\ )?\(?\d{{1,4}}\)?\ of\ {_YEAR} | no\.?\ \d[\w/-]*$ ) )
      | (?i:no)\.\ \d{{1,3}}(?:\ (?i:of)|,)\ {_YEAR}$ | (?:Public\ Act\ )?{_YEAR}\ No\ \d+$ | Act\ A?\d{{1,3}}$
      | [AS]/RES/\d+(?:/\d+|\ \({_YEAR}\))""",
    re.VERBOSE,
)
"""How an act or a regulation is cited at its top, other than those that `authorities` knows."""

SLIP_OPINION = re.compile(r"Cite\s+as:\s+(\d+)\s+U\.\s*S\.\s+_+\s+\((\d{4})\)")
"""The Supreme Court's, before its volume is paged."""
FEDERAL_REGISTER = re.compile(r"Federal\s+Register\s*/\s*Vol\.\s+(\d+),")

DOCKET_ENTRY = re.compile(
    r"""(?P<docket> (?:\d\d?:)? \d\d-[\w-]*\d ) [\w ,/-]{0,30}?
        \b (?i: doc(?:ument|\.)? | dktentry | ecf\ no\. ) \ ?[:\#]? \s* (?P<entry> \d{1,5} (?:[-.]\d+)? ) \b""",
    re.VERBOSE,
)
"""A federal court's stamp: `Case 3:17-cv-00072-NKM Document 335`. A longer number is a serial, and no entry."""


class Form(NamedTuple):
    """A way to cite. The first that fits a document is used."""

    name: str
    """It fits if all these are known: `case`, `title`, `citation`, `docket`, `date`, `file`; of a mail,
    `sender` and `recipient`."""
    starts: str = ""
    """A pattern for how the `deciding` field starts."""
    doc_types: tuple[str, ...] = ()
    """Any, if empty."""
    deciding: str = "citation"
    page: str = " at {}"
    provision: str = " {}"
    paragraph: tuple[str, str] = (" ¶ {}", " ¶¶ {}–{}")
    lines: str = ", Tr. {}"
    is_reported: bool = False
    """The citation ends in the first page of a volume, and only that volume's pages go with it."""
    names_court: bool = False
    """The court and the year come last: `(1st Cir. 2013)`."""


_LAW = ("statute", "regulation")
_NUMBERED = (", ¶ {}", ", ¶¶ {}–{}")
_EU_PARAS = (", para. {}", ", paras. {}–{}")
_PARAS = (" at para {}", " at paras {}–{}")

FORMS = (
    Form("{case}, No. {docket}, {citation}", "ECF No", lines=" at {}"),
    Form("{title}, No. {docket}, {citation}", "ECF No", lines=" at {}"),
    Form("{citation}", r"\[\d{4}\] ", paragraph=(" at [{}]", " at [{}]–[{}]")),
    Form("{citation}", "ECLI:", paragraph=_EU_PARAS),
    Form("{citation}", r"\d+ (?:U\.S\.C|C\.F\.R)\.$|.* Code$"),
    Form("{title}, {citation}", r"\d+ Fed\. Reg\. \d+$", page=", {}", is_reported=True),
    Form("{case}, No. {docket}, {citation}", r"\d+ U\.S\. _", page=", slip op. at {}"),
    Form("{citation}", "(?:Regulation|Directive|Decision) ", provision=", {}"),
    Form("{case}, {citation}", r"\d{4} (?:WL|.*LEXIS) ", page=", at *{}"),
    Form("{case}, {citation}", r"\d{4}(?:-| (?:IL|ND|UT|WI|OK|COA?|ME|MT|SD|VT|WY) )", paragraph=_NUMBERED),
    Form("{case}, {citation}", r"\d{4} [A-Z][A-Za-z]+ \d+$", paragraph=_PARAS),
    Form("{citation}", r"\d{4} [A-Z][A-Za-z]+ \d+$", paragraph=_PARAS),
    Form("{case}, {citation}", r"\d+ \D.* \d+$", page=", {}", paragraph=_NUMBERED, is_reported=True),
    Form("{citation}", r"\d+ \D.* \d+$", ("opinion",), page=", {}", is_reported=True),
    Form("{title}, {citation}", doc_types=_LAW, provision=", {}"),
    Form("{case}, {citation}"),
    Form("{title}, {citation}"),
    Form("{citation}"),
    Form("{title}, Case {docket}, {case}", "Opinion of Advocate", deciding="title", paragraph=_EU_PARAS),
    Form("Case {docket}, {case}", r"[CT]-\d+/\d\d", deciding="docket", paragraph=_EU_PARAS),
    Form("{case}, No. {docket}", doc_types=("opinion",), page=", slip op. at {}", names_court=True),
    Form("{case}, No. {docket}", doc_types=("transcript",), page=", Tr. {}", names_court=True),
    Form("{title}, {case}, No. {docket}", names_court=True),
    Form("{case}, No. {docket}", names_court=True),
    Form("{title}, {case}", doc_types=("filing",), names_court=True),
    Form("{case}", names_court=True),
    Form("Email from {sender} to {recipient}, {title} ({date})"),
    Form("Email from {sender} to {recipient} ({date})"),
    Form("{title}"),
    Form("{file}"),
)
