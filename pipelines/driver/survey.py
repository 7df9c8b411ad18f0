"""What a run is asked to do, and how things stand before it does anything."""

from __future__ import annotations

import hashlib
import json
import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from lexchunk.config import Config, row_settings
from lexchunk.errors import LexchunkError, UsageError
from lexchunk.readers import extractor_versions
from lexchunk.storage import Storage, local_path, open_storage
from lexchunk.tables.manifest import STATE, TABLES, Manifest, find_manifest
from lexchunk.version import __version__

from ..commit.publish import check_ours
from ..plan.listing import Listing
from ..runners.base import Runner
from ..work.tasks import Job

if TYPE_CHECKING:
    from ..plan.planner import Plan

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    """What the user asked for."""

    inputs: Sequence[str]
    output: str
    config: Config
    limit: int | None = None
    full: bool = False
    allow_deletes: bool = False
    verbose: bool = False


@dataclass(frozen=True)
class Survey:
    """How things stand before any work."""

    job: Job
    output: Storage
    listing: Listing
    committed: Manifest
    base: Manifest
    """The part of `committed` whose files are all still there."""

    @property
    def redoes_everything(self) -> bool:
        is_sample = self.job.limit is not None or self.base.limit is not None
        return self.job.full or is_sample or len(self.base.groups) < len(self.committed.groups)

    @property
    def is_unchanged(self) -> bool:
        return self.listing.signature == self.base.signature and not self.redoes_everything

    def plan(self, runner: Runner) -> Plan:
        from ..plan.planner import make_plan

        files, everything = self.listing.files, self.redoes_everything
        return make_plan(self.job, self.output, self.base, files, everything=everything, largest=runner.largest_unit)

    def checked(self) -> Survey:
        """With the committed version read again, and its files looked for."""
        return replace(self, **_read_versions(self.output, self.job.limit))


def take_survey(request: Request, runner: Runner) -> Survey:
    """Check the request and list the inputs. Nothing is written."""
    config = request.config
    if not request.output:
        raise UsageError("the output is an empty string: name a folder")
    output, fingerprint = open_storage(request.output, config.storage_options), _fingerprint(config, request.limit)
    url, token = local_path(request.output) or request.output, os.urandom(8).hex()
    job = Job(config, url, tuple(request.inputs), fingerprint, token, request.limit, request.full, request.verbose)
    runner.check(job)
    check_ours(output)
    committed = _committed(output, request.limit)
    listing = Listing(request.inputs, output, config, fingerprint)
    if listing.signature != committed.signature:
        _ = listing.files  # which finds clashing ids now, while nothing is written
    return Survey(replace(job, roots=listing.roots), output, listing, committed, committed)


def _fingerprint(config: Config, limit: int | None) -> bytes:
    settings = row_settings(config)
    facts: dict[str, Any] = {"version": __version__, "extractors": extractor_versions(), "limit": limit}
    if config.tokenizer is not None:
        from lexchunk.tokens import token_counter

        settings["tokenizer"] = token_counter(config.tokenizer).fingerprint
    if config.llm_url is not None:
        from lexchunk.llm.reviser import fingerprint

        facts["llm"] = fingerprint(config)
    return hashlib.sha256(json.dumps([facts, settings], sort_keys=True).encode()).digest()


def _committed(output: Storage, limit: int | None) -> Manifest:
    manifest = find_manifest(output) or Manifest()
    if limit is not None and manifest.run and manifest.limit is None:
        raise UsageError(f"--limit would replace the full run in {output.url} with a sample: name another output")
    return manifest


def _read_versions(output: Storage, limit: int | None) -> dict[str, Any]:
    committed = _committed(output, limit)
    present = {file.name for folder in (*TABLES, f"{STATE}/groups") for file in output.walk(folder)}
    if not committed.run and (strays := sorted(name for name in present if name.startswith(f"{STATE}/groups/"))):
        raise LexchunkError(f"{output.url} has lost its manifest but holds {strays[0]}: name a new or empty folder")
    if not (missing := committed.all_files() - present):
        return {"committed": committed, "base": committed}
    log.warning("%s is missing: rebuilding the output, whose earlier changes are lost", output.url_of(min(missing)))
    groups = [group for group in committed.groups if missing.isdisjoint(group.files.values())]
    base = replace(committed, groups=groups, files={}, blanks={}, changes=[], changes_since=committed.run + 1)
    return {"committed": committed, "base": base}
