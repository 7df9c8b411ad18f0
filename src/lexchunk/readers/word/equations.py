"""Equations on one line, as `(a+b)/2` and `x²`: Office Math (22.1), and the older EQ field."""

import re

from lexchunk.readers.word.elements import MATH, OFF, Element
from lexchunk.text import scripts

_EQ_SWITCH = re.compile(r"\\([a-z])((?:\s*+\\(?:[lrbfv]c\\.|[a-z]{2}-?\d*+))*+)\s*+\(([^()]*+)\)", re.IGNORECASE)
_DEEPEST_EQ = 10
# While an EQ field is worked out from the inside, these stand for the brackets that are final.
_SET_ASIDE, _PUT_BACK = str.maketrans("(),;", "\1\2\3\4"), str.maketrans("\1\2\3\4", "(),;")


def linear(element: Element | None) -> str:
    """The parts of an equation, or of one of its arguments, in a row."""
    text, after_fraction = "", None
    for item in () if element is None else element:
        piece = _written(item, text)
        if not piece:
            continue
        if after_fraction is not None and (piece[0].isalnum() or piece[0] in "(√"):
            text = f"{text[:after_fraction]}({text[after_fraction:].strip()})"  # `(1/2)x` is not `1/2x`.
        after_fraction = len(text) if item.tag == MATH + "f" else None
        text += piece
    return text


def _written(element: Element, before: str) -> str:
    def part(name: str) -> str:
        return linear(element.find(MATH + name))

    def parts(name: str, parent: Element = element) -> list[str]:
        return [linear(item) for item in parent.iterchildren(MATH + name)]

    def option(name: str, default: str) -> str:
        found = element.find(f"{element.tag}Pr/{MATH}{name}")
        return default if found is None else found.get(MATH + "val", "1" if name == "show" else "")

    match element.tag.rpartition("}")[2]:
        case "t":
            return element.text or ""
        case "del" | "moveFrom":
            return ""
        case "f" if option("type", "bar") == "noBar":
            return f"{part('num')}, {part('den')}"
        case "f":
            return scripts.fraction(part("num"), part("den"), before[-1:])
        case "sSub" | "sSup" | "sSubSup":
            base = part("e")
            is_built = element.find(f"{MATH}e/{MATH}f") is not None
            return (f"({base})" if is_built else base) + _limits(part("sub"), part("sup"))
        case "sPre":
            return f" {_limits(part('sub'), part('sup'))}{part('e')}"
        case "limLow":
            return part("e") + _limits(part("lim"), "")
        case "limUpp":
            return part("e") + _limits("", part("lim"))
        case "nary":
            return f"{option('chr', '∫')}{_limits(part('sub'), part('sup'))} {part('e')}"
        case "rad":
            return " " * bool(before and part("deg")) + _root(part("deg"), part("e"))
        case "d":
            return option("begChr", "(") + option("sepChr", "|").join(parts("e")) + option("endChr", ")")
        case "func":
            argument = part("e")
            return part("fName") + (argument if argument.startswith(("(", "[")) else f"({argument})")
        case "acc":
            return scripts.grouped(part("e")) + option("chr", "\u0302")
        case "bar":
            return scripts.grouped(part("e")) + ("\u0305" if option("pos", "bot") == "top" else "\u0332")
        case "m":
            return "; ".join(", ".join(parts("e", row)) for row in element.iterchildren(MATH + "mr"))
        case "eqArr":
            return "; ".join(parts("e")).replace("&", "")
        case "oMathPara":
            return "; ".join(parts("oMath"))
        case "phant" if option("show", "1") in OFF:
            return ""
    return linear(element)


def equation_text(element: Element) -> str:
    return _written(element, "")


def _limits(lower: str, upper: str) -> str:
    raised = f"^({upper})" if "/" in upper else scripts.raised(upper) if upper else ""
    return (scripts.lowered(lower) if lower else "") + raised


def _root(degree: str, radicand: str) -> str:
    return f"{_limits('', degree)}√{scripts.grouped(radicand)}"


def eq_field_text(code: str) -> str:
    r"""`\f(1,2)` is a fraction, `\r(3,x)` a root, and `\s\up6(2)` raised. Any other switch gives its arguments."""

    def written(match: re.Match[str]) -> str:
        switch, options = match[1].lower(), match[2].lower()
        *first, last = (argument.translate(_PUT_BACK) for argument in re.split("[,;]", match[3]))
        if switch == "f" and first:
            text = scripts.fraction(first[0], last, match.string[match.start() - 1 : match.start()])
        elif switch == "r":
            text = _root("".join(first), last)
        elif switch == "s" and not first:
            text = _limits(last, "") if "do" in options else _limits("", last)
        else:
            text = f"({last})" if switch == "b" else " ".join([*first, last])
        return text.translate(_SET_ASIDE)

    code = code.replace("\\,", "\3").replace("\\(", "\1").replace("\\)", "\2")
    for _ in range(_DEEPEST_EQ):
        code = _EQ_SWITCH.sub(written, code)
    return code.translate(_PUT_BACK).strip()
