"""A document's outline as references see it: each section by its kind and its number."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate

from lexchunk.links.mentions import CONTAINERS, SCHEDULES, kind_of, steps_of
from lexchunk.model.outline import ROOT, SectionIndex

Steps = tuple[str, ...]

_LABEL = re.compile(r"(?:([^\W\d_]{3,}\.?|§+|¶)\s*(?=[\w“\"(]))?(.*)", re.DOTALL)


@lru_cache(maxsize=8192)
def _read_label(label: str) -> tuple[str | None, Steps]:
    word, number = _LABEL.fullmatch(label).groups()  # type: ignore[union-attr]
    kind = word and kind_of(word)
    return kind, steps_of(number if kind else label)


class Provisions:
    def __init__(self, index: SectionIndex) -> None:
        self.index, self.sections = index, index.sections
        labels = [_read_label(section.label or "") for section in self.sections]
        self.kinds = [kind for kind, _ in labels]
        """The word of each section's label, if it has one."""
        self.numbers = [number for _, number in labels]

    @cached_property
    def schedules(self) -> list[int]:
        """The innermost schedule that holds each section, and last that of `ROOT`."""
        schedules = [ROOT] * (len(self.sections) + 1)
        for place, (parent, kind) in enumerate(zip(self.index.parents, self.kinds, strict=True)):
            schedules[place] = place if kind in SCHEDULES else schedules[parent]
        return schedules

    @cached_property
    def counts(self) -> list[int]:
        """For each section, and last for `ROOT`, how often the document's numbering has started at 1 so far."""
        return [*accumulate(int(section.designation == ("1",)) for section in self.sections), -1]

    @cached_property
    def numbered(self) -> dict[Steps, list[int]]:
        """The sections that a number may mean when it stands alone."""
        found = defaultdict(list)
        for place, (section, kind, number) in enumerate(zip(self.sections, self.kinds, self.numbers, strict=True)):
            if not number:
                continue
            whole = steps_of(" ".join(section.designation))
            if whole and whole != number:
                found[whole].append(place)
            if kind or whole == number or len(number) > 1 or not whole:
                found[number].append(place)
        return found

    @cached_property
    def children(self) -> dict[tuple[int, str], list[int]]:
        """By a section and a last step, those under it that have that step, with no other number between."""
        found = defaultdict(list)
        holders: dict[int, int] = {ROOT: ROOT}
        for place, (parent, number) in enumerate(zip(self.index.parents, self.numbers, strict=True)):
            holders[place] = place if number else holders[parent]
            if number and self.kinds[place] not in CONTAINERS:
                found[holders[parent], number[-1]].append(place)
        return found

    def around(self, section: int) -> Iterator[int]:
        """The section, and those above it from the inside out."""
        while section != ROOT:
            yield section
            section = self.index.parents[section]

    def enclosing(self, section: int, kind: str | None) -> int:
        """What `this Part` or `this section` means within that section."""
        around = list(self.around(section)) if kind else []
        found = [above for above in around if self.kinds[above] == kind]
        if kind not in SCHEDULES and kind not in CONTAINERS:  # `SECTION 2` of a chapter is not cited, and no provision.
            found = [above for above in found + around if len(self.sections[above].designation) == 1] or found
        return found[0] if found else ROOT
