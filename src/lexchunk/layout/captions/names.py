"""The names of people and bodies, as a preamble, a cover or a caption prints them."""

from __future__ import annotations

import re

from lexchunk.text import prose
from lexchunk.text.characters import final_text
from lexchunk.text.dictionary import english

LEGAL_FORM = r"""(?: (?i: inc | corp | ltd | llc | l\.l\.c | llp | l\.l\.p | lllp | pllc | plc | p\.l\.c | gmbh
    | l\.\ ?p
                         | n\.\ ?a | s\.\ ?a | n\.v | b\.v | p\.c | p\.a | a\.g | s\.p\.a | s\.r\.l | s\.a\.s | a/s
                         | s\.?[àa]\.?\ ?r\.?l | sa/nv | k\.k | ltda | pty | pte | sdn\.?\ bhd )
                   | (?=[A-Z]) (?i: incorporated | corporation | limited | national\ association )
                   | Co | LP | AG | BV | KG | SAS | SpA | Oyj? | ApS | ULC | FSB
                   | (?<!,\ ) (?: CO | SA | NV | AB | AS | SE )                    # but not `Denver, CO`
                 ) (?![\w-])"""
"""What follows a company's name, often after a comma."""

_WORD = r"""(?: (?:[^\W\d_a-zß-ÿ] | \d+(?!st|nd|rd|th)[A-Za-z]{2} | \d[A-Z] | [a-z]{1,3}-?[A-Z] | [a-z]{2,12}\.com\b)
                [\w&'’.*+!/@-]* )"""
_LINK = r"(?: of | for | the | de | del | la | du | van | von | der | at(?=\ [A-Z][a-z]+\ [A-Z]) | & | \+ | - | \d\d? )"
NAME = rf"""(?: (?:[A-Z]\w+\ ){{0,4}} (?:Department|Ministry|Office|School|Board)\ of\ [A-Z]\w+\ and\ (?!The) )?
    {_WORD} (?: \ ?,?\ ?(?<=[\ ,]){LEGAL_FORM}\.? | \ (?:{_LINK}\ ){{0,2}} {_WORD} | \ \d\d?(?=,?\ {LEGAL_FORM})
              | \ \([A-Z][\w.\ ]{{1,20}}\)(?=\ (?:{_WORD}\ ){{0,3}}{LEGAL_FORM}) ){{0,12}}+"""
"""`Bank of the West (Cayman) Co., Ltd.`, in text whose spaces are single. For a verbose pattern."""

_HAS_LEGAL_FORM = re.compile(rf"[\ ,] {LEGAL_FORM} \.? $", re.VERBOSE)
_BODY = re.compile(
    r"\b(?:company|bank|university|college|institute|department|ministry|association|foundation|trust|fund|group"
    r"|council|authority|agency|commission|office|school|hospital|partners|holdings|city of|county of|state of)\b",
    re.IGNORECASE,
)
# What a document calls a party, or prints where a name is yet to be filled in.
_NO_NAME = prose.words(
    """the a an of and for each this that these both all any other such its said undersigned following party parties
    company corporation buyer seller purchaser vendor supplier customer client licensor licensee lessor lessee landlord
    tenant lender lenders borrower employer employee executive consultant contractor recipient discloser disclosing
    receiving distributor provider user users you your we us our i it they parent sub merger agent bank trust fund
    member members holder holders investor investors guarantor guarantors owner participant individual entity name
    insert full legal address date effective agreement b x y xxx xxxx xxxxx first second part whereas recitals inc llc
    ltd limited subsidiaries affiliates exhibit schedule section services service site website app policy privacy terms
    organization organisation institution university firm partner sponsor here confidential information co head
        department"""
)
# An address, a description, a document or an officer.
_NOT_A_PARTY = re.compile(
    r"^An? [A-Z]\w+ |^[A-Z]\. [A-Z]\w+ [A-Z]\w+s$|\b(?i:suite|floor|agreement|officer|name|by)\b"
    r"|\b[A-Z]\d[A-Z] \d|XXX|__"
)
_LETTERS = re.compile(r"[^\W\d_]+")
_ABBREVIATED = re.compile(r"(?:\b(?i:inc|corp|ltd|co|jr|sr|al|bros|ors|anr|ass'n|etc)|\b[A-Za-z])\.$")


def has_legal_form(name: str) -> bool:
    return _HAS_LEGAL_FORM.search(name) is not None


def is_body(name: str) -> bool:
    """The name says that it is an organisation's."""
    return has_legal_form(name) or (" " in name and _BODY.search(name) is not None)


def is_name(text: str) -> bool:
    """It names someone in particular, as `the Receiving Party` does not."""
    return not _NO_NAME.issuperset(_LETTERS.findall(text.lower())) and not _NOT_A_PARTY.search(text)


def is_proper(name: str) -> bool:
    """Some word of it is no common one, as both are in `Software Publisher`."""
    common = english()
    return any(word not in common and word.removesuffix("s") not in common for word in _LETTERS.findall(name.lower()))


def tidy(name: str) -> str:
    """Without the punctuation round it, but with the period of `Inc.`"""
    name = final_text(prose.squeeze(name)).strip(" ,;:-–—•*'")
    bare = name.rstrip(". …")
    return bare + "." if name.endswith(".") and _ABBREVIATED.search(bare + ".") else bare
