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
from lexchunk.metadata import Metadata, metadata_stamp
from lexchunk.readers import extractor_versions, has_libreoffice
from lexchunk.readers.tesseract import ocr_version
from lexchunk.storage import Storage, local_path, open_parent, open_storage
from lexchunk.tables.manifest import REVISION, STATE, TABLES, Group, Manifest, find_manifest, strays_among
from lexchunk.version import __version__

from ..commit.publish import check_ours
from ..plan.listing import Listing
from ..runners.base import Runner
from ..work.tasks import Job, task_name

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
    damaged: Sequence[Group] = ()
    """Groups that have lost a file, but whose index still says which documents they had."""
    strays: Sequence[str] = ()
    """Files among the tables that the manifest doesn't name."""
    metadata: Metadata | None = None
    """Left unread if nothing has changed."""

    @property
    def redoes_everything(self) -> bool:
        is_sample = self.job.limit is not None or self.base.limit is not None
        return self.job.full or is_sample or len(self.base.groups) < len(self.committed.groups)

    @property
    def is_unchanged(self) -> bool:
        return self.listing.signature == self.base.signature and not self.redoes_everything

    def plan(self) -> Plan:
        import numpy as np  # None of these is imported by a run that finds nothing changed.

        from ..plan.planner import make_plan
        from ..plan.stored_pieces import StoredPieces, outdated_files
        from ..work.supplements import Supplements

        job, files = self.job, self.listing.files
        stored, to_read = StoredPieces(self.output, self.base.groups, files), np.ones(len(files), bool)
        if not self.redoes_everything:
            to_read = outdated_files(job, self.output, self.base, stored, files, Supplements(job, self.metadata))
        return make_plan(job, stored, files, to_read, self.base.run)

    def checked(self) -> Survey:
        """With the committed version read again, and its files looked for."""
        output, committed = self.output, _committed(self.output, self.job.limit)
        present = {file.name for folder in (*TABLES, f"{STATE}/groups") for file in output.walk(folder)}
        if not committed.run and (ours := sorted(name for name in present if name.startswith(f"{STATE}/groups/"))):
            raise LexchunkError(f"{output.url} has lost its manifest but holds {ours[0]}: name a new or empty folder")
        survey = replace(self, committed=committed, base=committed, strays=strays_among(present, committed))
        if missing := committed.all_files() - present:
            log.warning(
                "%s is missing: rebuilding the output, whose earlier changes are lost", output.url_of(min(missing))
            )
            whole = [group for group in committed.groups if missing.isdisjoint(group.files.values())]
            base = replace(committed, groups=whole, files={}, changes=[], changes_since=committed.run + 1)
            damaged = [
                g for g in committed.groups if missing.intersection(g.files.values()) and g.files["index"] in present
            ]
            survey = replace(survey, base=replace(base, signature=None), damaged=damaged)
        return survey if survey.is_unchanged else survey.with_inputs_read()

    def with_inputs_read(self) -> Survey:
        """With the listing sorted and the metadata file read, either of which may find a fault."""
        files, job = self.listing.files, self.job
        if self.metadata is not None or job.config.metadata is None:
            return self
        metadata = Metadata.read(job.config)
        if exact := metadata.learn_files(file.name for file in files.select()):
            job = replace(job, supplements={**job.supplements, "exact_rows": task_name("", exact)})
        return replace(self, job=job, metadata=metadata)


def take_survey(request: Request, runner: Runner) -> Survey:
    """Check the request and list the inputs. Nothing is written."""
    config = request.config
    if not request.output:
        raise UsageError("the output is an empty string: name a folder")
    output, fingerprint = open_storage(request.output, config.storage_options), _fingerprint(config, request.limit)
    url, token = local_path(request.output) or request.output, os.urandom(8).hex()
    job = Job(config, url, tuple(request.inputs), fingerprint, token, request.limit, request.full, request.verbose)
    job = replace(job, supplements=_supplements(config))
    runner.check(job)
    check_ours(output)
    committed = _committed(output, request.limit)
    listing = Listing(job, output)
    survey = Survey(replace(job, roots=listing.roots), output, listing, committed, committed)
    return survey if listing.signature == committed.signature else survey.with_inputs_read()


def _supplements(config: Config) -> dict[str, str]:
    found = {"libreoffice": "installed"} if has_libreoffice() else {}
    if config.metadata is not None:
        found["metadata"] = hashlib.sha256(metadata_stamp(config).encode()).hexdigest()
    if config.ocr:
        found["ocr"] = ocr_version()
    return found


def _fingerprint(config: Config, limit: int | None) -> bytes:
    settings = row_settings(config)
    facts: dict[str, Any] = {"version": __version__, "extractors": extractor_versions(), "limit": limit}
    facts["revision"] = REVISION
    if config.weights is not None:
        storage, name = open_parent(config.weights)
        settings["weights"] = storage.stat(name) and hashlib.sha256(storage.read(name)).hexdigest()
    if config.tokenizer is not None:
        from lexchunk.tokens import token_counter

        settings["tokenizer"] = token_counter(config.tokenizer).fingerprint
    if config.citations:
        from lexchunk.links.extra import eyecite_versions

        facts["citations"] = eyecite_versions()
    if config.llm_url is not None:
        from lexchunk.llm.reviser import fingerprint

        facts["llm"] = fingerprint(config)
    return hashlib.sha256(json.dumps([facts, settings], sort_keys=True).encode()).digest()


def _committed(output: Storage, limit: int | None) -> Manifest:
    manifest = find_manifest(output) or Manifest()
    if limit is not None and manifest.run and manifest.limit is None:
        raise UsageError(f"--limit would replace the full run in {output.url} with a sample: name another output")
    return manifest
