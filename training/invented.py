"""Reads `invented.txt`, and fills it in with random choices and with paragraphs of the real documents."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from lexchunk.layout import odds
from training.copies import Paragraph

_FILE = Path(__file__).with_name("invented.txt")
_CHOICE = re.compile(r"\{([^{}]*)\}")
_LINE = re.compile(r"(\w+)(?: (\d))?: (.+)")


class Invented:
    def __init__(self) -> None:
        blocks = [block.split("\n") for block in _FILE.read_text(encoding="utf-8").split("\n== ")[1:]]
        self._anywhere = [line for name, *lines in blocks if name == "anywhere" for line in lines if line]
        self._documents = [(int(name), lines) for name, *lines in blocks if name != "anywhere"]

    def stray(self, prose: Sequence[str], chance: random.Random) -> Paragraph | None:
        """A line that may stand between any two paragraphs."""
        return _filled(chance.choice(self._anywhere), prose, chance)

    def documents(self, prose: Sequence[str], chance: random.Random) -> Iterator[list[Paragraph]]:
        """Each comes with so many in a hundred of the real documents."""
        for count, lines in self._documents:
            if 100 * chance.random() < count:
                yield [paragraph for line in lines if (paragraph := _filled(line, prose, chance))]


def _filled(line: str, prose: Sequence[str], chance: random.Random) -> Paragraph | None:
    while "{" in line:
        line = _CHOICE.sub(lambda choice: chance.choice(choice[1].split("|")), line)
    if not (found := _LINE.match(line)):
        return None
    role, level, text = found.groups()
    return Paragraph(text.replace("~", chance.choice(prose)).strip(), odds.ROLES.index(role), int(level or 0))
