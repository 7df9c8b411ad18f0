"""Nests headings into section paths."""

from __future__ import annotations

from lexchunk.layout.headings import Heading

_UNLABELLED = ("usual", "caps", "titled")
_OUTER = ("digit", "ROMAN", "word8", "word9")
_ROMANS = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X"]
_ROMANS += [f"X{numeral}" for numeral in _ROMANS]
_DEEPEST = 8


class Outline:
    """The headings that the text being read lies under, outermost first."""

    def __init__(self) -> None:
        self.open: list[Heading] = []
        self._last_paths: dict[str, list[Heading]] = {}

    def enter(self, heading: Heading, under_heading: bool) -> None:
        """`under_heading`: no text has come since the last heading, which makes a new style its child."""
        self._tell_letter_from_numeral(heading)
        last = self._last_paths.get(heading.style)
        if last and last[-1] not in self.open and heading.style in _OUTER and _follows(last[-1].number, heading.number):
            self.open = last[:-1]  # `21.` is the sibling of `20.`, whatever passed for a heading between them
        else:
            del self.open[min(self._depth(heading, under_heading), _DEEPEST - 1) :]
        self.open.append(heading)
        self._last_paths[heading.style] = self.open.copy()

    def leave_before(self, clause: Heading) -> bool:
        """An untitled `3.3` ends the section `3.2 Licence`. Says whether a section ended."""
        self._tell_letter_from_numeral(clause)
        for depth, other in enumerate(self.open):
            if clause.rank > 9 and other.rank >= 9 or (clause.rank > 9 and other.style == "digit"):
                ends = (
                    not f"{clause.number}.".startswith(f"{other.number.removesuffix('.0')}.")
                    and other.number[:1].isdigit()
                )
            elif other.title.lower().startswith("recitals"):
                ends = clause.style == "digit"
            else:
                ends = other.style == clause.style and _follows(other.number, clause.number)
            if ends:
                del self.open[depth:]
                return True
        return False

    def _depth(self, heading: Heading, under_heading: bool) -> int:
        open_, style = self.open, heading.style
        same = next((depth for depth, other in enumerate(open_) if other.style == style), None)
        if heading.rank:
            return self._ranked_depth(heading, under_heading)
        if style == "digit" and same is None and open_ and open_[-1].title.lower().startswith("recitals"):
            return len(open_) - 1
        floor = sum(0 < other.rank <= 1 or other.rank < 0 for other in open_)
        if style == "usual" and not under_heading:
            return same if same is not None and not heading.title.isupper() else floor
        if same is not None:
            return same
        if under_heading:
            return len(open_)
        if style == "caps":
            return floor
        if style == "titled":
            return len(open_)
        # A numbered heading closes a stray unnumbered one, but `A.` may well lie under `DISCUSSION`.
        depth = len(open_)
        while depth and (
            open_[depth - 1].style == "titled" or (style in ("digit", "ROMAN") and open_[depth - 1].style == "caps")
        ):
            depth -= 1
        if style == "digit" and heading.number != "1":
            depth = next((at for at, other in enumerate(open_[:depth]) if other.style in ("letter", "roman")), depth)
        if style == "ROMAN":
            return next(
                (at for at, other in enumerate(open_[:depth]) if not other.rank and other.style not in _UNLABELLED),
                depth,
            )
        if style == "digit":
            return next(
                (at for at, other in enumerate(open_[:depth]) if other.rank > 9 or other.style[0] == "("), depth
            )
        return depth

    def _ranked_depth(self, heading: Heading, under_heading: bool) -> int:
        for depth, other in enumerate(self.open):
            if other.rank:
                if other.rank >= heading.rank:
                    return depth
            elif other.style in ("digit", "ROMAN") and heading.rank >= 9:
                if other.style == "digit" and heading.number.partition(".")[0] != other.number.removesuffix(".0"):
                    return depth
            elif other.style not in _UNLABELLED or not (
                under_heading or heading.rank > 9 and other.style == "caps" and depth == 0
            ):
                return depth
        return len(self.open)

    def _tell_letter_from_numeral(self, heading: Heading) -> None:
        """`I.` after `H.` is a letter."""
        if "roman" in heading.style.lower():
            letters = heading.style.replace("roman", "letter").replace("ROMAN", "LETTER")
            if any(other.style == letters and _follows(other.number, heading.number) for other in self.open):
                heading.style = letters


def _follows(first: str, second: str) -> bool:
    if first.isdecimal() and second.isdecimal():
        return int(second) == int(first) + 1
    if first in _ROMANS[:-1] and second in _ROMANS:
        return _ROMANS.index(second) == _ROMANS.index(first) + 1
    return len(first) == len(second) == 1 and ord(second) == ord(first) + 1
