"""How plain text spells what is raised, lowered or built up on the page, so that no number runs into another."""

import re

from lexchunk.text.prose import squeeze

_RAISED = dict(zip("0123456789+-−–=()ni ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ ", strict=True))
_LOWERED = dict(zip("0123456789+-−–=()aehijklmnoprstuvx ", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ ", strict=True))
_ORDINAL_ENDINGS = frozenset({"st", "nd", "rd", "th", "d", "e", "er", "re", "ère", "ème", "o", "bis", "ter"})
_ABBREVIATION = re.compile(r"\b(?:M(?:c|e|mes?|lles?|rs?)|[Nn]os?)\Z")
_FRACTION = re.compile(r"(\d{1,4}) ?[/⁄] ?(\d{1,4})")
_ONE_LABEL = r"\d{1,4}[a-z]?|[*†‡§¶#]{1,4}|[a-z]|[ivx]{2,6}"
_NOTE_LABEL = re.compile(rf"[\[(]? ?(?:fn\.? ?)?({_ONE_LABEL}) ?[\])/]?", re.IGNORECASE)
_BETWEEN_LABELS = re.compile(r" ?, ?| |(?<=[)\]])(?=[(\[])")
# `10⁶`, `2³²` and `1.05¹²` are powers. In `Rule 10`, `$10` and `May 10`, a note's marker follows the number.
_BASE = re.compile(r"(?<![\w$£€§¶.,:/-])(?<![§¶] )(?:10|[2-9]|1\.0\d*+)\Z")
_CITED_NUMBER = re.compile(
    r"\b(?:nos?|pp?|page|para\w*+|(?:sub)?sec(?:tion)?|art(?:icle)?|clause|rule|part|chapter|title|note|item"
    r"|table|figure|exhibit|schedule|annex|appendix|form|count|claim|class|tier|level|phase|step|day|year"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*+)s?\.? [\d.]++\Z",
    re.IGNORECASE,
)
# An editor may write the `¹²` of `10¹²` as two runs.
_SPLIT_EXPONENT = re.compile(r"10[⁻¹²³]{1,2}\Z")
_UNIT = re.compile(r"(?:(?<![^\W\d])(?:[kcdmµμn]?m|ft|yd|mi|sec)|\d ?in|/(?:in|s))\.?\Z")
_VARIABLE = re.compile(r"(?:(?<![\w.'’(-])[b-z]|[α-ω]|[=+×*/^] ?\w|\([^()]*[+−×=][^()]*\))\Z")
_LOOK_BACK = 40


def marker(label: str) -> str:
    """A reference to a note: `[1]`."""
    return f"[{label}]"


def raised(text: str, before: str = "") -> str:
    """Raised text that is no note marker: `⁶` or `^(a+b)`. `before` is the text that it follows.

    What reads the same on the line stays as it is: the `st` of `1st`, the `c` of `McCoy`, `®`.
    """
    text = squeeze(text)
    if match := _FRACTION.fullmatch(text):
        return fraction(match[1], match[2], before)
    if _stays_on_the_line(text, before):
        return text
    return {"TM": "™", "SM": "℠"}.get(text) or _in_script(text, _RAISED, "^")


def lowered(text: str, before: str = "") -> str:
    """Lowered text: `₂` or `_(big)`. After `1/` it is a denominator, and stays as it is."""
    text = squeeze(text)
    if not any(map(str.isalnum, text)) or (before.endswith(("/", "⁄")) and before[-2:-1].isdigit()):
        return text
    return _in_script(text, _LOWERED, "_")


def fraction(numerator: str, denominator: str, before: str = "") -> str:
    """`1/365` or `(a+b)/2`, with a space in front if it follows a digit or a letter, as in `7 1/2`."""
    return f"{' ' * before[-1:].isalnum()}{grouped(numerator)}/{grouped(denominator)}"


def grouped(term: str) -> str:
    """A term of a formula, in brackets unless it is one number or one word."""
    term = term.strip()
    return term if term.replace(".", "").replace(",", "").isalnum() else f"({term})"


def note_labels(text: str, before: str = "") -> list[str]:
    """The notes that raised text refers to, judging by its form: `["1", "2"]` for `1, 2`; none for the `6` of `10⁶`."""
    text = squeeze(text)
    if len(text) > _LOOK_BACK or (_stays_on_the_line(text, before) and text.isalpha()) or is_power(text, before):
        return []
    matches = [_NOTE_LABEL.fullmatch(piece) for piece in _BETWEEN_LABELS.split(text.strip(", "))]
    matches = matches if all(matches) else [_NOTE_LABEL.fullmatch(text)]
    return [match[1] for match in matches if match]


def is_power(text: str, before: str) -> bool:
    """The raised text is an exponent: of ten (`10⁶`), of a unit (`m²`) or of a variable (`x²`, `(1 + r)ⁿ`)."""
    before = before[-_LOOK_BACK:]
    if not text.isalnum():
        return False
    if text.isalpha() and before[-1:].isdigit() and text in "nx":
        return True
    if _SPLIT_EXPONENT.search(before):
        return True
    if _BASE.search(before):
        return not _CITED_NUMBER.search(before)
    return bool((text in ("2", "3", "4") and _UNIT.search(before)) or _VARIABLE.search(before))


def _stays_on_the_line(text: str, before: str) -> bool:
    if not text.isalpha():
        return not any(char.isalnum() or char in "+-−" for char in text)
    is_ordinal = before.rstrip()[-1:].isdigit() and text.lower() in _ORDINAL_ENDINGS
    return is_ordinal or bool(_ABBREVIATION.search(before[-3:] + text))


def _in_script(text: str, characters: dict[str, str], sign: str) -> str:
    """A word is not spelled in small letters, since no search would find it."""
    if all(char in characters for char in text) and sum(map(str.isalpha, text)) <= 1:
        return "".join(characters[char] for char in text)
    return f"{sign}({text})"
