"""Whether what was read from a file replaces its stored rows. A file that has gone bad keeps them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexchunk.storage import Storage
from lexchunk.tables.groups import numbers, read_index
from lexchunk.tables.parquet import read_parquet

from ..plan.file_table import FileTable
from ..plan.stored_pieces import StoredPieces
from ..work.tasks import ReadState, stamp_hash
from .fates import DocumentFate, GroupFate, PieceFate

ACCIDENTS = {"unreadable", "changed_while_reading", "timeout", "crashed", "out_of_memory", "internal_error"}
"""Reasons for an error that say nothing against the file itself."""


class _Error(NamedTuple):
    """What matters of an error row. A million bad lines with no ids come to one of these."""

    file: int
    member: str
    """The member of an archive that it is about, as a whole (`a.pdf`) or for one record (`a.jsonl, line 9`)."""
    doc_id: str | None
    is_accident: bool
    is_cut_record: bool
    is_uncovered: bool

    @classmethod
    def of(cls, file: int, record: str | None, doc_id: str | None, reason: str) -> _Error:
        holder, _, place = (record or "").rpartition(", ")
        is_whole = (doc_id or "").endswith(f"/{record}") or "." in place
        is_cut_record = reason == "truncated" and not is_whole
        member = (record or "") if is_whole else holder
        return cls(file, member, doc_id, reason in ACCIDENTS, is_cut_record, reason == "no_metadata")


class _Document(NamedTuple):
    file: int
    record: str
    doc_id: str
    has_chunks: bool
    chars: int
    fate: GroupFate
    piece: int
    row: int


class Replacement:
    """Decides the fates of the committed groups' pieces (`old`) and of the staged ones' (`fresh`).

    `read` says which files this run read. With `keep` false no file keeps its rows. `new_readers` says that lexchunk's
    version or OCR has changed, so that refusing a file that is still the same is intended.
    """

    def __init__(
        self,
        output: Storage,
        files: FileTable,
        old: StoredPieces,
        fresh: StoredPieces,
        read: NDArray[np.bool_],
        *,
        keep: bool,
        new_readers: bool,
    ) -> None:
        self._output, self._old, self._fresh = output, old, fresh
        at_stake = np.append(read, False) & old.any_by_file(old.has_chunks) & keep
        self._is_edited = self._edited_files(files)
        errors = set(self._errors(at_stake))
        has_text = fresh.any_by_file(fresh.has_chunks)
        has_text[[error.file for error in errors if error.is_uncovered]] = True  # It was read, and must lose its rows.
        errors = {e for e in errors if e.is_accident or self._is_edited[e.file] or not new_readers}
        is_suspect = self._is_edited.copy()
        is_suspect[[error.file for error in errors]] = True

        is_void = fresh.any_by_file(fresh.state >= ReadState.UNREADABLE)
        self.kept = (is_void | self._newly_cut(errors) | ~has_text) & is_suspect & at_stake
        """For each file: it keeps some or all of its earlier rows."""
        stays = ~np.append(read, True)[old.file] | (self.kept[old.file] & (old.documents > 0))
        self.old = GroupFate.each_of(old, stays.astype(np.int8))
        self.fresh = GroupFate.each_of(fresh, self._fresh_fates((is_void | self.kept)[fresh.file]))
        self._keep_documents(at_stake & ~self.kept, errors)

    def _edited_files(self, files: FileTable) -> NDArray[np.bool_]:
        """Those whose stored chunks may come from other contents. The first release stored only their length."""
        old, fresh = self._old, self._fresh
        differs = (old.stamp != files.stamp.take(old.file, mode="clip")) | (old.stamp == stamp_hash(""))
        if (unknown := old.stamp == 0).any():
            lengths = np.zeros(old.gone + 1, fresh.length.dtype)
            lengths[fresh.file] = fresh.length
            differs[unknown] = (old.length != lengths[old.file])[unknown]
        return old.any_by_file(differs & old.has_chunks)

    def _newly_cut(self, errors: set[_Error]) -> NDArray[np.bool_]:
        """A file whose rows already come from a cut version, such as a log that is still being written, isn't."""
        old, is_cut = self._old, np.zeros_like(self._is_edited)
        is_cut[[error.file for error in errors if error.is_cut_record]] = True
        was_cut = np.isin(old.version, old.version[old.state == ReadState.CUT_SHORT]) & (old.documents > 0)
        return is_cut & ~old.any_by_file(was_cut)

    def _fresh_fates(self, is_refused: NDArray[np.bool_]) -> NDArray[np.int8]:
        """Of a refused file, only the worst piece stays, to say why."""
        fresh, refused = self._fresh, np.flatnonzero(is_refused)
        worst_first = refused[np.lexsort([-fresh.state[refused], fresh.errors[refused] == 0])]
        worst = worst_first[np.unique(fresh.file[worst_first], return_index=True)[1]]
        fates = (~is_refused).astype(np.int8)
        fates[worst] = np.where(fresh.errors[worst] > 0, PieceFate.NOTICE, PieceFate.EMPTIED)
        return fates

    def _errors(self, chosen: NDArray[np.bool_]) -> Iterator[_Error]:
        fresh = self._fresh
        for number in fresh.groups_with(chosen[fresh.file] & (fresh.errors > 0)):
            span = fresh.of_group(number)
            files = np.repeat(fresh.file[span], fresh.errors[span])
            table = read_parquet(self._output, fresh.groups[number].files["errors"], ["record", "doc_id", "reason"])
            for file, row in zip(files.tolist(), table.to_pylist(), strict=True):
                if chosen[file]:
                    yield _Error.of(file, **row)

    def _keep_documents(self, chosen: NDArray[np.bool_], errors: set[_Error]) -> None:
        """In a file that is taken, the members and records that have gone bad."""
        bad_ids = {(error.file, error.doc_id) for error in errors if error.doc_id and not error.is_uncovered}
        bad_members = {(error.file, error.member) for error in errors if error.member and not error.is_uncovered}
        emptied = defaultdict(list)
        for document in self._documents(self._fresh, self.fresh, chosen & self._is_edited, only_empty=True):
            emptied[document.file, document.doc_id].append(document)
        affected = np.zeros_like(chosen)
        affected[[file for file, _ in (*bad_ids, *bad_members, *emptied)]] = True
        affected &= chosen

        for document in self._documents(self._fresh, self.fresh, affected):
            if document.has_chunks:
                bad_ids.discard((document.file, document.doc_id))
                emptied.pop((document.file, document.doc_id), None)
                bad_members.difference_update(_holders(document))
        for document in self._documents(self._old, self.old, affected):
            key = (document.file, document.doc_id)
            # A text of the same length has lost its chunks to the settings. Before 0.5.0 the length wasn't stored.
            is_emptied = any(empty.chars != document.chars or not empty.chars for empty in emptied.get(key, ()))
            if document.has_chunks and (is_emptied or key in bad_ids or not bad_members.isdisjoint(_holders(document))):
                self.kept[document.file] = True
                document.fate.pieces[document.piece] = PieceFate.PARTLY
                document.fate.documents[document.row] = DocumentFate.SHOWN
                for empty in emptied.get(key, ()):
                    empty.fate.documents[empty.row] = DocumentFate.EMPTIED

    def _documents(
        self, stored: StoredPieces, fates: list[GroupFate], chosen: NDArray[Any], *, only_empty: bool = False
    ) -> Iterator[_Document]:
        for fate in (fates[number] for number in stored.groups_with(chosen[stored.file])):
            index = read_index(self._output, fate.group, ["record", "doc_id", "chunks", "chars", "piece"])
            files = fate.files[numbers(index, "piece")]
            rows = np.flatnonzero(chosen[files] & (numbers(index, "chunks") == 0) if only_empty else chosen[files])
            for row, found in zip(rows.tolist(), index.take(rows).to_pylist(), strict=True):
                record, doc_id, chunks, chars, piece = found.values()
                yield _Document(int(files[row]), record or "", doc_id, chunks > 0, chars, fate, piece, row)


def _holders(document: _Document) -> list[tuple[int, str]]:
    """For the record `inner.zip/a.jsonl, line 3`: `inner.zip` and `inner.zip/a.jsonl`."""
    record = document.record
    return [(document.file, record[:at]) for at in range(1, len(record)) if record.startswith(("/", ", "), at)]
