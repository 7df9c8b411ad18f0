"""Taking an output folder, and moving it from one whole version to the next.

The manifest's write is the commit. A journal written beforehand names the files that come and go, so that the next
run can undo a commit that stopped before that write, or finish one that stopped after it.
"""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lexchunk.errors import LexchunkError, UsageError
from lexchunk.storage import Storage
from lexchunk.tables.manifest import JOURNAL, MANIFEST, STATE, TABLES, Group, Manifest, check_name, find_manifest

from .lock import Lock

SUCCESS = "_SUCCESS"
MARKER = f"{STATE}/README.txt"
REPORTS = ("report.json", "report.html")
_NOBODYS = frozenset({".DS_Store", ".gitkeep", ".gitignore", ".keep", "lost+found", "Thumbs.db"})
_ABOUT = b"This output belongs to lexchunk, and this folder is what lets it chunk only what has changed. Keep it.\n"


def check_ours(output: Storage) -> None:
    try:
        names = set(output.children()) - _NOBODYS
    except NotADirectoryError:
        raise UsageError(f"the output {output.url} is a file, or lies under one: name a folder") from None
    if names and STATE not in names and not _has_our_manifest(output):
        raise UsageError(
            f"the output {output.url} holds files that lexchunk did not write, such as {min(names)!r}: "
            "name a new or empty folder"
        )


def _has_our_manifest(output: Storage) -> bool:
    """Tools that copy a data set often leave out folders that start with an underscore."""
    try:
        return {"format_version", "groups", "changes_since"} <= set(json.loads(output.read_if_there(MANIFEST) or b""))
    except (ValueError, TypeError, OSError):
        return False


def mark_ours(output: Storage) -> None:
    if output.stat(MARKER) is None:
        output.write(MARKER, _ABOUT)


def write_reports(output: Storage, report: Mapping[str, Any], page: str, folder: str = "") -> None:
    for name, text in zip(REPORTS, (json.dumps(report, indent=2) + "\n", page), strict=True):
        output.write(folder + name, text.encode("utf-8", "backslashreplace"))


def repair(output: Storage) -> bool:
    """Finish or undo an interrupted commit. True if it was finished."""
    data = output.read_if_there(JOURNAL)
    if data is None:
        return False
    try:
        journal = json.loads(data)
        for name in (*journal["published"], *journal["superseded"], f"{journal['staging']}/"):
            check_name(name)
        token = journal["token"]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise LexchunkError(f"{output.url_of(JOURNAL)} is damaged: delete it and run the job again") from None
    manifest = find_manifest(output)
    if manifest is not None and manifest.token == token:
        _finish(output, journal["superseded"], journal["staging"])
        return True
    output.delete(set(journal["published"]) - (manifest.all_files() if manifest else set()))
    if manifest is not None:
        output.write(SUCCESS, b"")
    output.delete([JOURNAL])
    return False


class Commit:
    """Gathers what is to be published, then publishes it."""

    def __init__(self, output: Storage, staging: str, run: int) -> None:
        self._output, self._staging, self._run = output, staging, run
        self._copies: dict[str, str] = {}

    def add_group(self, group: Group) -> Group:
        """The group as the manifest will list it."""
        if group.run:
            return group
        return replace(group, run=self._run, files={kind: self.add(kind, name) for kind, name in group.files.items()})

    def add(self, kind: str, staged: str) -> str:
        stem, _, extension = staged.rpartition("/")[2].split(".")
        stem = f"{self._run:05}-{stem[1:13]}{stem.partition('-')[2]}"
        name = f"{kind}/part-{stem}.parquet" if kind in TABLES else f"{STATE}/groups/{stem}.{kind}.{extension}"
        self._copies[name] = staged
        return name

    def add_blank(self, table: str) -> str:
        from lexchunk.tables.parquet import ParquetSink
        from lexchunk.tables.schemas import SCHEMAS

        staged = f"{self._staging}/files/blank.{table}.parquet"
        ParquetSink(self._output, staged, SCHEMAS[table]).close()
        self._copies[name := f"{table}/part-{self._run:05}-empty.parquet"] = staged
        return name

    def add_reports(self, report: Mapping[str, Any], page: str) -> None:
        write_reports(self._output, report, page, f"{self._staging}/")

    def publish(self, lock: Lock, base: Manifest, manifest: Manifest) -> None:
        output = self._output
        self._check(lock, base)
        superseded = sorted(base.all_files() - manifest.all_files())
        journal = {"token": manifest.token, "staging": self._staging, "superseded": superseded}
        try:
            output.write(JOURNAL, json.dumps({**journal, "published": list(self._copies)}).encode())
            output.delete([SUCCESS])
            output.copy((staged, name) for name, staged in self._copies.items())
            self._check(lock, base)
            output.write(MANIFEST, manifest.to_bytes())
            _finish(output, superseded, self._staging)
        except (OSError, LexchunkError, KeyboardInterrupt):
            with suppress(OSError, LexchunkError):  # what can't be repaired now is left to the next run
                lock.check()
                if repair(output):
                    return
            raise

    def _check(self, lock: Lock, base: Manifest) -> None:
        lock.check()
        if (find_manifest(self._output) or Manifest()).token != base.token:
            raise LexchunkError(f"another run committed to {self._output.url} meanwhile: run this one again")


def _finish(output: Storage, superseded: Sequence[str], staging: str) -> None:
    output.delete(superseded)
    for name in REPORTS:
        if (report := output.read_if_there(f"{staging}/{name}")) is not None:
            output.write(name, report)
            output.write(f"{STATE}/{name}", report)  # It outlasts the reports of runs that fail.
    output.write(SUCCESS, b"")
    output.clear(staging)
    output.delete([JOURNAL])
