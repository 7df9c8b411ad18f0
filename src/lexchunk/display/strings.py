"""Users' text and our figures, as short strings that are safe to display."""

import re

# What a terminal obeys, what reorders the text around it, and what can't be encoded (a file name's stray bytes).
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FIRST_WORD, _LAST_WORD = re.compile(r"^\S{0,20}\s"), re.compile(r"\s\S{0,20}$")


def printable(text: str, keep: str = "") -> str:
    r"""Spell out control characters, other than those in `keep`: ESC becomes `\x1b`."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text)


def clip(text: str, limit: int) -> str:
    """Drop the middle of a long text: a chunk's faults, like a path's name, lie at its ends."""
    if len(text) <= limit:
        return text
    half = (limit - 5) // 2
    head, tail = _LAST_WORD.sub("", text[:half]), _FIRST_WORD.sub("", text[-half:])
    return f"{head} […] {tail}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(part: float, whole: float) -> str:
    share = 100 * part / whole if whole else 0.0
    return "<0.1%" if 0 < share < 0.05 else f"{share:.1f}%"


def page_range(start: int | None, end: int | None, label_start: str | None, label_end: str | None) -> str:
    """The pages that a lawyer cites, then the physical ones if they differ: `p. 2 (page 27 of the file)`."""
    cited, physical = _ends(label_start, label_end), _ends(start, end)
    shown = cited or physical
    if not shown:
        return ""
    text = f"{'p.' if len(shown) == 1 else 'pp.'} {'–'.join(shown)}"
    if physical and physical != shown:
        text += f" ({'page' if len(physical) == 1 else 'pages'} {'–'.join(physical)} of the file)"
    return text


def _ends(first: object, last: object) -> list[str]:
    return list(dict.fromkeys(str(end) for end in (first, last) if end is not None))
