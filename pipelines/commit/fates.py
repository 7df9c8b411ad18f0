"""What becomes of each stored piece of a file, and of each stored document, in the next version."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexchunk.tables.manifest import Group

from ..plan.stored_pieces import StoredPieces


class PieceFate(IntEnum):
    DROPPED = 0
    KEPT = 1
    NOTICE = 2
    """Only its last error row is kept, to say why the file's contents were not taken."""
    EMPTIED = 3
    """Its contents are not taken, and it gets an error row that says that the file has no text left."""
    PARTLY = 4
    """It loses its errors, and keeps only the documents that have gone bad since."""


class DocumentFate(IntEnum):
    DROPPED = 0
    SHOWN = 1
    SHADOWED = 2
    """Another document has its id."""
    EMPTIED = 3
    """An error row takes its place, to say that the member or record has no text left."""


@dataclass
class GroupFate:
    group: Group
    pieces: NDArray[np.int8]
    documents: NDArray[np.int8]
    files: NDArray[np.int32]
    """Each piece's row in the listing."""
    errors: NDArray[np.int32]
    """How many rows each piece has."""
    is_outdated: bool = False
    """It names the wrong document as the one that replaced a shadowed one."""
    winners: bytes = b""
    """Where the document lies that replaced each shadowed one, as compressed JSON."""

    @classmethod
    def each_of(cls, stored: StoredPieces, pieces: NDArray[np.int8]) -> list[GroupFate]:
        """With every document dropped, until it is decided otherwise."""
        fates = []
        for number, group in enumerate(stored.groups):
            at, documents = stored.of_group(number), np.zeros(group.documents + group.shadowed, np.int8)
            fates.append(cls(group, pieces[at], documents, stored.file[at], stored.errors[at]))
        return fates

    def take_documents(self, pieces: NDArray[Any]) -> None:
        """Those of the pieces that are kept stay too. `pieces` is the index's column."""
        is_taken = (self.pieces[pieces] == PieceFate.KEPT) & (self.documents == DocumentFate.DROPPED)
        self.documents[is_taken] = DocumentFate.SHOWN

    @property
    def is_intact(self) -> bool:
        """Its files can stay as they are."""
        stays = self.pieces == PieceFate.KEPT
        stays |= (self.pieces == PieceFate.NOTICE) & (self.errors == 1)
        stays |= (self.pieces == PieceFate.PARTLY) & (self.errors == 0)
        shown, shadowed = np.split(self.documents, [self.group.documents])
        is_same = stays.all() and (shown == DocumentFate.SHOWN).all() and (shadowed == DocumentFate.SHADOWED).all()
        return bool(is_same) and not self.is_outdated


class Side(NamedTuple):
    """Some documents of a group."""

    group: Group
    documents: NDArray[Any]


class Pair(NamedTuple):
    """The same documents before and after; on one side only if they came or went."""

    before: Side | None
    after: Side | None
