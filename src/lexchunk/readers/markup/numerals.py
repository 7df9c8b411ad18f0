"""The labels that lists number their items with."""

_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl")),
    *((10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)


def numeral(number: int, style: str) -> str:
    """`number` in the style of `1`, `01`, `a`, `A`, `i` or `I`. As in Word and in statutes, `aa` follows `z`."""
    if style not in ("a", "A", "i", "I") or not 0 < number < (4000 if style in "iI" else 1000):
        return f"{number:02}" if style == "01" else str(number)
    if style in "aA":
        repeats, letter = divmod(number - 1, 26)
        return chr(ord(style) + letter) * (repeats + 1)
    letters = ""
    for value, symbol in _ROMAN:
        count, number = divmod(number, value)
        letters += symbol * count
    return letters.upper() if style == "I" else letters


def whole_number(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 9 else default
