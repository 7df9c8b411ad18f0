"""Writes MathML, and any other nested raised and lowered text, on one line: `x² + (a+b)/2`."""

import re

from lexchunk.readers.markup.elements import Element, all_text, name_of
from lexchunk.text import scripts

_UNSEEN = frozenset({"annotation", "annotation-xml", "mphantom", "none", "mprescripts"})
_INVISIBLE_OPERATORS = str.maketrans("\u2061\u2062\u2063\u2064", "    ")
_ONE_TERM = re.compile(r"[\w.,]+|\W|\([^()]*\)|\[[^\[\]]*\]")
_SPACED_OPERATORS = frozenset("=<>≤≥≠≈×÷")
_DEEPEST = 60


def one_line(element: Element, depth: int = 0) -> str:
    name = name_of(element).rpartition(":")[2]
    if name in _UNSEEN:
        return ""
    if depth > _DEEPEST:
        return all_text(element)
    parts = [one_line(child, depth + 1) for child in element]
    if text := _built_up(name, element, parts):
        return text
    is_token = name in ("mtext", "ms") or not name.startswith(("m", "semantics"))
    text = (element.text or "") if is_token else (element.text or "").strip()
    for child, part in zip(element, parts, strict=True):
        # `2` and `1/2` make a mixed number, and `1/2` and `x` are not `1/2x`.
        if text[-1:].isalnum() and part[:1].isalnum() and _are_apart(child):
            text += " "
        text += part + ((child.tail or "") if is_token else (child.tail or "").strip())
    text = text.translate(_INVISIBLE_OPERATORS)
    if name in ("sup", "sub") and depth:
        return scripts.raised(text) if name == "sup" else scripts.lowered(text)
    return f" {text} " if name == "mo" and text in _SPACED_OPERATORS else text or " " * (name == "mspace")


def _are_apart(child: Element) -> bool:
    names = {name_of(each).rpartition(":")[2] for each in (child, child.getprevious())}
    return "mfrac" in names or names == {"mn"}


def _built_up(name: str, element: Element, parts: list[str]) -> str | None:
    match name, parts:
        case "mfrac", [numerator, denominator]:
            return scripts.fraction(numerator, denominator)
        case "msup" | "mover", [base, above]:
            return _base(base) + scripts.raised(above)
        case "msub" | "munder", [base, below]:
            return _base(base) + scripts.lowered(below)
        case "msubsup" | "munderover", [base, below, above]:
            return _base(base) + scripts.lowered(below) + scripts.raised(above)
        case "mmultiscripts", [base, *rest]:
            return _with_scripts(base, rest, [name_of(child).endswith("mprescripts") for child in element[1:]])
        case "msqrt", _:
            return "√" + scripts.grouped("".join(parts))
        case "mroot", [base, index]:
            return f" {scripts.raised(index)}√{scripts.grouped(base)}"
        case "mfenced", _:
            inside = element.get("separators", ",")[:1].join(parts)
            return f"{element.get('open', '(')}{inside}{element.get('close', ')')}"
        case "mtable" | "mtr" | "mlabeledtr", _:
            return ("; " if name == "mtable" else " ").join(parts)
        case "semantics" | "maction", [shown, *_]:
            return shown
    return None


def _with_scripts(base: str, parts: list[str], is_divider: list[bool]) -> str:
    """The scripts come in pairs, lowered then raised: those after the base, a divider, and those before it."""
    divider = is_divider.index(True) if True in is_divider else len(parts)
    after, before = (
        "".join((scripts.raised if index % 2 else scripts.lowered)(part) for index, part in enumerate(side) if part)
        for side in (parts[:divider], parts[divider + 1 :])
    )
    return before + _base(base) + after


def _base(text: str) -> str:
    text = text.strip()
    return text if not text or _ONE_TERM.fullmatch(text) else f"({text})"
