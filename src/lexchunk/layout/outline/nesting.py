"""Nests headings into section paths."""

from __future__ import annotations

from collections.abc import Callable

from lexchunk.layout.outline.headings import CONTENTS_RANK, EXHIBIT_RANK, SECTION_RANK, Heading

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
        self._last_clause: list[Heading] = []
        """The path of the last heading that can have clauses such as `4.2` under it."""

    def enter(self, heading: Heading, under_heading: bool) -> None:
        """`under_heading`: no text has come since the last heading, which makes a new style its child."""
        self._tell_letter_from_numeral(heading)
        self._return_to_parent(heading)
        last = self._last_paths.get(heading.style)
        if last and last[-1] not in self.open and heading.style in _OUTER and follows(last[-1].number, heading.number):
            self.open = last[:-1]  # `21.` is the sibling of `20.`, whatever passed for a heading between them
        else:
            find_depth = self._ranked if heading.rank else self._numbered if heading.number else self._unnumbered
            del self.open[min(find_depth(heading, under_heading), _DEEPEST - 1) :]
        self.open.append(heading)
        self._last_paths[heading.style] = path = self.open.copy()
        is_list_item = heading.style == "digit" and any(other.rank > SECTION_RANK for other in path)
        if (heading.style in _OUTER or SECTION_RANK < heading.rank < CONTENTS_RANK) and not is_list_item:
            self._last_clause = path

    def leave_before(self, clause: Heading) -> bool:
        """An untitled `3.3` ends the section `3.2 Licence`. Says whether the path changed."""
        self._tell_letter_from_numeral(clause)
        has_moved = self._return_to_parent(clause)
        for depth, other in enumerate(self.open):
            if _ends_at(other, clause):
                del self.open[depth:]
                return True
        return has_moved

    def leave_clauses(self) -> bool:
        """Close all from the outermost numbered section, bar an exhibit. Says whether one was open."""
        depth = self._first(lambda other: bool(other.number) and other.rank != EXHIBIT_RANK)
        was_open = depth < len(self.open)
        del self.open[depth:]
        return was_open

    def leave_contents(self) -> bool:
        """A table of contents ends with its rows. Says whether one was open."""
        if self.open and self.open[-1].rank == CONTENTS_RANK:
            del self.open[-1]
            return True
        return False

    def _return_to_parent(self, clause: Heading) -> bool:
        """`4.2` lies under `4`, whatever passed for a heading since. Says whether the path changed."""
        if SECTION_RANK < clause.rank < CONTENTS_RANK:
            for depth, other in reversed(list(enumerate(self._last_clause))):
                if _is_numbered_under(clause, other):
                    if other in self.open or (clause.number.endswith(".1") and self._is_in_a_later_exhibit()):
                        break
                    self.open = self._last_clause[: depth + 1]
                    return True
        return False

    def _is_in_a_later_exhibit(self) -> bool:
        """Which may start a count of its own."""
        return any(other.rank == EXHIBIT_RANK and other not in self._last_clause for other in self.open)

    def _first(self, test: Callable[[Heading], bool]) -> int:
        """The depth of the outermost open heading that passes, or else the depth under them all."""
        for depth, other in enumerate(self.open):
            if test(other):
                return depth
        return len(self.open)

    def _ranked(self, heading: Heading, under_heading: bool) -> int:
        """`ARTICLE IV` and `4.2` say how deep they lie."""
        if parents := [depth for depth, other in enumerate(self.open) if _is_numbered_under(heading, other)]:
            return parents[-1] + 1
        for depth, other in enumerate(self.open):
            if other.rank:
                is_parent = other.rank < heading.rank and not _belongs_elsewhere(heading, other)
            elif other.style in ("digit", "ROMAN") and heading.rank >= SECTION_RANK:
                is_parent = other.style == "ROMAN" or _lies_under(heading, other)
            else:
                is_title = depth == 0 and other.style == "caps" and heading.rank > SECTION_RANK
                is_parent = other.style in _UNLABELLED and (under_heading or is_title)
            if not is_parent:
                return depth
        return len(self.open)

    def _numbered(self, heading: Heading, under_heading: bool) -> int:
        """Beside an open heading of its style, or else under the open ones, as `A.` lies under `DISCUSSION`."""
        style = heading.style
        depth = self._first(lambda other: other.style == style or _is_preamble(other, heading, under_heading))
        if depth < len(self.open) or under_heading:
            return depth
        strays = ("titled", "caps") if style in ("digit", "ROMAN") else ("titled",)
        while depth and self.open[depth - 1].style in strays:
            depth -= 1
        if style == "ROMAN":
            return min(depth, self._first(lambda other: bool(other.number) and not other.rank))
        if style == "digit":
            inner = ("letter", "roman") if heading.number != "1" else ()
            return min(depth, self._first(lambda o: o.rank > SECTION_RANK or o.style[0] == "(" or o.style in inner))
        return depth

    def _unnumbered(self, heading: Heading, under_heading: bool) -> int:
        """Capitals lie outside mixed case, and nothing unnumbered closes an exhibit or a declared heading."""
        style, in_capitals = heading.style, heading.title.isupper()
        same = self._first(lambda other: other.style == style and other.title.isupper() == in_capitals)
        floor = sum(other.rank < 0 or other.rank == EXHIBIT_RANK for other in self.open)
        if under_heading:
            return same
        if style == "usual":
            return floor if in_capitals or not self._under_usual_capitals(floor) else min(same, floor + 1)
        if same < len(self.open):
            return same
        return floor if in_capitals else self._first(lambda other: other.style == "usual" and not other.title.isupper())

    def _under_usual_capitals(self, depth: int) -> bool:
        return any(other.style == "usual" and other.title.isupper() for other in self.open[depth : depth + 1])

    def _tell_letter_from_numeral(self, heading: Heading) -> None:
        """`I.` after `H.` is a letter."""
        if "roman" in heading.style.lower():
            letters = heading.style.replace("roman", "letter").replace("ROMAN", "LETTER")
            if any(other.style == letters and follows(other.number, heading.number) for other in self.open):
                heading.style = letters


def follows(first: str, second: str) -> bool:
    if first.isdecimal() and second.isdecimal():
        return len(first + second) < 9 and int(second) == int(first) + 1
    if first.upper() in _ROMANS[:-1] and second.upper() in _ROMANS:
        return _ROMANS.index(second.upper()) == _ROMANS.index(first.upper()) + 1
    return len(first) == len(second) == 1 and ord(second) == ord(first) + 1


def _ends_at(section: Heading, clause: Heading) -> bool:
    if clause.rank > SECTION_RANK and (section.rank >= SECTION_RANK or section.style == "digit"):
        return section.number[:1].isdigit() and not _lies_under(clause, section)
    if clause.rank > SECTION_RANK and section.rank == SECTION_RANK - 1:
        return _belongs_elsewhere(clause, section)
    if section.style[0] == "(" or section.style == "letter":
        is_later = section.style == clause.style and len(clause.number) == 1 and clause.number > section.number
        if clause.rank > SECTION_RANK or (is_later and "letter" in section.style):
            return True
    if section.style == "usual":
        return clause.style == "digit" and _is_recitals(section)
    return section.style == clause.style and follows(section.number, clause.number)


def _belongs_elsewhere(inner: Heading, outer: Heading) -> bool:
    """`12.1` is not part of `Article 11`, even if the heading of Article 12 was missed."""
    number = _in_digits(outer.number)
    is_numbered_alike = outer.rank >= SECTION_RANK - 1 and number.isdecimal() and "." in inner.number
    return is_numbered_alike and inner.number.partition(".")[0].lstrip("0") != number.lstrip("0")


def _is_numbered_under(inner: Heading, outer: Heading) -> bool:
    """`4.2` under `4` or `ARTICLE IV`, but not under `Exhibit 4` or `(4)`."""
    if inner.rank <= SECTION_RANK or (outer.style not in _OUTER and outer.rank <= SECTION_RANK):
        return False
    return inner.number.startswith(f"{_in_digits(outer.number).removesuffix('.0')}.")


def _in_digits(number: str) -> str:
    return str(_ROMANS.index(number) + 1) if number in _ROMANS else number


def _lies_under(inner: Heading, outer: Heading) -> bool:
    """`4.2` under `4` or `4.0`."""
    return f"{inner.number}.".startswith(f"{outer.number.removesuffix('.0')}.")


def _is_preamble(section: Heading, clause: Heading, under_heading: bool) -> bool:
    """A contract's recitals or background end at its first clause."""
    is_background = section.style == "usual" and clause.is_parent and not under_heading
    return clause.style == "digit" and (is_background or _is_recitals(section))


def _is_recitals(heading: Heading) -> bool:
    return heading.title[:8].lower() == "recitals"
