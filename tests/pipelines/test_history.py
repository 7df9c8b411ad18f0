"""Random nights of edits, corruptions, new settings and kills. Set LEXCHUNK_SEEDS for more histories."""

import gzip
import json
import os
import random
import shutil
from contextlib import suppress
from typing import NamedTuple

import pytest

from lexchunk import LexchunkError, read_changes
from lexchunk.pipelines.commit import ids, rewrite
from lexchunk.pipelines.plan import listing
from lexchunk.storage import open_storage
from lexchunk.tables import buckets, changes, writing
from lexchunk.tables.manifest import find_manifest
from lexchunk.tables.verify import verify_output
from tests.pipelines.faults import Killed, stop_at
from tests.pipelines.support import apply_changes, globbed, jsonl, records, rows, run, tables, text_on

NAMES = ("a.jsonl", "b.jsonl", "c.jsonl.gz", "d.jsonl", "e.txt", "f.md")
NIGHTS = 8
SHEET_EVENTS = ("edit sheet", "edit sheet", "edit sheet", "cut sheet", "drop sheet")
COLUMNS = ("acl", "client", "court", "docket_number", "case_name", "citation")
VALUES = [("all", "partners"), ("Acme", "Birch"), ("First Circuit", "ca2"), ("1:20-CV-001", "7"), ("A v. B", "C v. D")]
VALUES.append(("1 U.S. 1", "2 F.3d 4"))


class Settings(NamedTuple):
    window: int = 8
    embed_context: bool = False

    def for_run(self, path, sheet):
        """`sheet` has a value for each of COLUMNS by id. With none, the flag is left off."""
        data = "".join(f"{','.join((key, *row))}\n" for key, row in {"doc_id": COLUMNS, **sheet}.items())
        if not path.exists() or path.read_text() != data:
            path.write_text(data)
        return self._asdict() | {"overlap": 0, "metadata": str(path) if sheet else None}


def encode(name, pairs):
    if "jsonl" not in name:
        return ("1. Costs\n\n" + text_on(name, *(doc_id for doc_id, _ in pairs[:3]))).encode()
    data = b"{broken\n" * (len(pairs) % 3) + jsonl(records(name, 1) + pairs)
    return gzip.compress(data, 0, mtime=0) if name.endswith(".gz") else data


class History:
    def __init__(self, folder, seed):
        self.folder, self.src, self.out, self.chance = folder, folder / "in", folder / "out", random.Random(seed)
        self.files, self.corrupt, self.settings = {}, set(), Settings()
        self.sheet = {"d0": ("all", "", "ca1", "", "", "")}
        self.taken = {}
        """For each file, the contents and settings that its rows should come from."""
        self.versions = {0: {}}
        """Each run's chunks."""
        self.write("anchor.jsonl", [])

    def write(self, name, pairs):
        self.files[name] = pairs
        self.corrupt.discard(name)
        (self.src / name).write_bytes(encode(name, pairs))

    def change_something(self):
        chance, name = self.chance, self.chance.choice(NAMES)
        event = chance.choice(["edit"] * 5 + ["delete", "corrupt", "corrupt", "setting", "output", *SHEET_EVENTS])
        if event == "edit":
            kept = [pair for pair in self.files.get(name, []) if chance.random() < 0.8]
            self.write(name, kept + kept[:1] + [self.record() for _ in range(chance.randrange(1, 6))])
        elif event == "delete" and self.files.pop(name, None) is not None:
            self.corrupt.discard(name)
            (self.src / name).unlink()
        elif event == "corrupt" and (names := sorted({*NAMES} & self.taken.keys() & self.files.keys())):
            data = encode(name := chance.choice(names), self.files[name])
            ways = [b"", b"\n \n", *([data[:-20], bytes(len(data)), b"<html>\n404\n"] if "jsonl" in name else [])]
            self.corrupt.add(name)
            (self.src / name).write_bytes(chance.choice(ways))
        elif event == "setting":
            self.settings = self.settings._replace(window=chance.choice([2, 8]), embed_context=chance.random() < 0.5)
        elif event == "edit sheet":
            for key in chance.sample(["/", *NAMES, *(f"d{n}" for n in range(8))], 4):
                self.sheet[key] = tuple(chance.choice(["", *values]) for values in VALUES)
        elif event in ("cut sheet", "drop sheet"):
            self.sheet = dict(list(self.sheet.items())[: event == "cut sheet"])
        elif event == "output" and (digests := sorted(self.out.glob("_lexchunk/groups/*.digest.json"))):
            digests[0].write_text('{"totals": {"chu')

    def record(self):
        topics = self.chance.sample(range(5), self.chance.randrange(1, 4))
        return f"d{self.chance.randrange(12)}", self.chance.choice(["", "FACTS\n\n"]) + text_on(*topics)

    def night(self, monkeypatch):
        """Gives the report, unless the run was killed."""
        report, settings = None, self.settings.for_run(self.folder / "sheet.csv", self.sheet)
        with monkeypatch.context() as patch, suppress(Killed):
            if self.chance.random() < 0.3:
                stop_at(patch, self.chance.randrange(90), Killed())
            unit_mb = self.chance.choice([0.002, 0.02, None])
            report = run(self.src, self.out, allow_deletes=True, unit_mb=unit_mb, keep_runs=4, **settings)
        manifest = find_manifest(open_storage(self.out))
        if manifest is None:
            return
        if manifest.run not in self.versions:
            self.taken = {
                name: self.taken[name] if name in self.corrupt else (pairs, self.settings)
                for name, pairs in self.files.items()
            }
            self.versions[manifest.run] = {row["chunk_id"]: row for row in rows(self.out, "chunks")}
            self.compare_with_fresh_runs(report)
            self.check_fields()
        assert {row["chunk_id"]: row for row in rows(self.out, "chunks")} == self.versions[manifest.run]

    def check_fields(self):
        file_of = {row["doc_id"]: os.path.basename(row["source"]) for row in rows(self.out, "documents")}
        for chunk in rows(self.out, "chunks"):
            covering = [
                self.sheet[key] for key in ("/", file_of[chunk["doc_id"]], chunk["doc_id"]) if key in self.sheet
            ]
            wanted = {name: value for row in covering for name, value in zip(COLUMNS, row, strict=True) if value}
            own = {name: chunk[name] for name in COLUMNS if chunk.get(name)}
            assert own | json.loads(chunk["metadata"] or "{}") == wanted

    def compare_with_fresh_runs(self, report):
        """A corrupt file's rows are those of a fresh run on its last good contents, with the settings of that night.

        The metadata file is always tonight's.
        """
        good, actual = self.folder / "good", tables(self.out)
        shutil.rmtree(good, ignore_errors=True)
        good.mkdir()
        for name, (pairs, _) in self.taken.items():
            (good / name).write_bytes(encode(name, pairs))
        file_of = {row["doc_id"]: os.path.basename(row["source"]) for row in actual["documents"]}
        for settings in {settings for _, settings in self.taken.values()}:
            shutil.rmtree(self.folder / "fresh", ignore_errors=True)
            options = settings.for_run(self.folder / "fresh.csv", self.sheet)
            fresh_report = run(good, self.folder / "fresh", allow_deletes=True, **options)
            fresh = tables(self.folder / "fresh")
            assert {row["doc_id"] for row in fresh["documents"]} == file_of.keys()
            for name in ("chunks", "documents", "removed", "sections"):
                ours, theirs = (
                    [r for r in t[name] if self.taken[file_of[r["doc_id"]]][1] == settings] for t in (actual, fresh)
                )
                assert self.anywhere(ours) == self.anywhere(theirs)
        notices = self.anywhere(actual["errors"])
        for row in self.anywhere(fresh["errors"]):
            if row in notices or not any(f"/{name}'" in row for name in self.corrupt):
                notices.remove(row)
        assert len(notices) == len(self.corrupt)
        if report is not None:
            assert actual == {name: globbed(self.out, name) for name in actual}
            assert report["counts"].get("files_kept", 0) == len(self.corrupt)
            assert (report["chunks"], report["errors"]) == (len(actual["chunks"]), len(actual["errors"]))
            report["warnings"].pop("lost_fields", None)
            for key in () if self.corrupt else ("documents", "issues", "removed", "warnings", "equal_documents"):
                assert report[key] == fresh_report[key]

    def anywhere(self, found):
        return sorted(repr(row).replace(f"{self.folder}/good/", f"{self.src}/") for row in found)


class Consumer:
    def __init__(self, skips, interruptions):
        self.skips, self.interruptions = skips, interruptions
        self.store, self.since, self.was_interrupted = {}, 0, False

    def sync(self, history):
        last = max(history.versions)
        if not last or history.chance.random() < self.skips:
            return
        try:
            found = [
                r for b in read_changes(history.out, self.since, resume=self.was_interrupted) for r in b.to_pylist()
            ]
        except LexchunkError as error:
            assert "expired" in str(error) and 0 < self.since < last - 4
            self.store, self.since, self.was_interrupted = {}, 0, False
            return
        assert len({row["chunk_id"] for row in found}) == len(found)
        if not self.was_interrupted:
            assert all((row["chunk_id"] in self.store) == (row["change"] != "added") for row in found)
            if self.since == last - 1:
                now = history.versions[last]
                assert {row["chunk_id"] for row in found} == {
                    i for i in {*self.store, *now} if self.store.get(i) != now.get(i)
                }
        self.was_interrupted = history.chance.random() < self.interruptions
        apply_changes(self.store, history.chance.sample(found, len(found) // 2) if self.was_interrupted else found)
        if not self.was_interrupted:
            self.since = last
            assert self.store == history.versions[last]


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("seed", range(int(os.environ.get("LEXCHUNK_SEEDS", 2))))
def test_any_history_gives_a_fresh_runs_tables_and_keeps_consumers_in_step(src, tmp_path, monkeypatch, seed):
    # With limits this small, these few files take every path that millions would.
    for module, name, value in [
        (writing, "ROW_GROUP_BYTES", 1500),
        (rewrite, "MOST_SMALL_GROUPS", 2),
        (changes, "BUCKET_ROWS", 20),
        (buckets, "MEMORY_BYTES", 1000),
        (ids, "PARTITION_ROWS", 10),
        (listing, "SAMPLE_STEP", 1),
        (listing, "RANGE_SAMPLES", 2),
    ]:
        monkeypatch.setattr(module, name, value)
    monkeypatch.setattr("lexchunk.pipelines.work.units.BATCH_BYTES", 1500)
    history, consumers = (
        History(tmp_path, seed),
        [Consumer(0, 0), Consumer(0.6, 0), Consumer(0.2, 0.6), Consumer(0, 0.5)],
    )
    for _ in range(NIGHTS):
        for _ in range(3):
            history.change_something()
        history.night(monkeypatch)
        for consumer in consumers:
            consumer.sync(history)
    assert verify_output(history.out).ok
