"""The manifest and the report of the version that a run has staged."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from lexchunk.config import Config, public_settings
from lexchunk.errors import Refused
from lexchunk.report.render import CHANGES, build_report, render_html
from lexchunk.storage import Storage
from lexchunk.storage.secrets import public_url
from lexchunk.tables.digest import Digest
from lexchunk.tables.manifest import GROUP_TABLES, REVISION, Group, Manifest, RunChanges
from lexchunk.version import __version__

from ..work.tasks import Job
from .publish import Commit

log = logging.getLogger(__name__)

MOST_NAMED = 100
"""Examples of each finding."""


@dataclass(frozen=True)
class Staged:
    groups: list[Group]
    """Committed and staged."""
    comparisons: list[dict[str, Any]]
    """The receipts."""
    counts: Counter[str]
    signature: str | None
    findings: dict[str, Any]
    skipped: int
    strays: Sequence[str]


def next_version(
    job: Job, output: Storage, base: Manifest, staged: Staged, commit: Commit, about: dict[str, Any]
) -> tuple[Manifest, dict[str, Any]]:
    """The manifest and the report. `about` is what the report says of any run."""
    digest = Digest.merge(output.each(lambda group: _read_digest(output, group), staged.groups))
    _check_errors(digest, staged, job.config)
    manifest = _manifest(job, base, staged, commit)
    counts = staged.counts + Counter(scanned_pages=digest.totals["scanned_pages"], skipped_files=staged.skipped)
    warnings = dict(staged.findings)
    if strays := staged.strays:
        warnings["stray_files"] = {"count": len(strays), "first": strays[:MOST_NAMED]}
    facts = {
        **about,
        "run": manifest.run,
        "processed_documents": counts.pop("processed_documents", 0),
        "changes": {kind: manifest.changes[-1].counts.get(kind, 0) for kind in CHANGES},
        "counts": {"skipped_files": 0, "scanned_pages": 0, **dict(sorted(counts.items()))},
        "equal_documents": warnings.pop("equal_documents", {"count": 0, "first": []}),
        "warnings": warnings,
    }
    report = build_report(digest, manifest.settings, facts, output.url)
    commit.add_reports(report, render_html(digest, report, output.url))
    return manifest, report


def _read_digest(output: Storage, group: Group) -> Digest:
    name = group.files["digest"]
    try:
        return Digest.from_bytes(output.read(name))
    except (ValueError, KeyError, TypeError, AttributeError):
        log.warning("%s is damaged: making it again from the tables", output.url_of(name))
    from lexchunk.tables.writing import write_digest_again  # Arrow is slow to import.

    return write_digest_again(output, group)


def _manifest(job: Job, base: Manifest, staged: Staged, commit: Commit) -> Manifest:
    run = base.run + 1
    if base.revision != REVISION:  # Its empty files lack columns.
        base = replace(base, files={})
    groups = [commit.add_group(group) for group in staged.groups]
    changed = [receipt for receipt in staged.comparisons if receipt["counts"]]
    counts = sum((Counter(receipt["counts"]) for receipt in changed), Counter[str]())
    changes_since = max(base.changes_since, run - job.config.keep_runs)
    history = [changes for changes in base.changes if changes.run > changes_since]
    history.append(RunChanges(run, [commit.add("changes", receipt["file"]) for receipt in changed], dict(counts)))

    files = {table: [group.files[table] for group in groups if table in group.files] for table in GROUP_TABLES}
    files["changes"] = [name for changes in history for name in changes.files]
    for table, names in files.items():
        if not names:
            was_empty = [name for name in base.files.get(table, []) if name.endswith("-empty.parquet")]
            files[table] = was_empty or [commit.add_blank(table)]
    settings = public_settings(job.config)
    return Manifest(
        run=run,
        version=__version__,
        committed_at=datetime.now(UTC).isoformat(timespec="seconds"),
        token=job.token,
        limit=job.limit,
        signature=staged.signature,
        revision=REVISION,
        fingerprint=job.fingerprint.hex(),
        supplements=job.supplements,
        findings={name: found for name, found in staged.findings.items() if name != "lost_fields"},
        settings={
            name: public_url(value) if name in ("llm_url", "metadata") and value else value
            for name, value in settings.items()
        },
        files=files,
        groups=groups,
        changes_since=changes_since,
        changes=history,
    )


def _check_errors(digest: Digest, staged: Staged, config: Config) -> None:
    """A record that a later one replaced is not a bad one."""
    reasons = digest.tally("errors") - Counter(duplicate_id=digest.tally("errors")["duplicate_id"])
    bad, good = reasons.total(), sum(group.documents + group.shadowed for group in staged.groups)
    if bad and not good:
        problem = "no document could be chunked"
    elif config.max_error_rate is not None and bad > config.max_error_rate * (bad + good):
        problem = (
            f"{bad:,} of {bad + good:,} documents are bad, which is over --max-error-rate {config.max_error_rate:g}"
        )
    else:
        return
    lines = [
        f"\n  {reason} ({count:,}): {', '.join(filter(None, (row.source, row.record)))}: {row.message}"
        for reason, count in reasons.most_common(5)
        for row in digest.errors[reason][:1]
    ]
    raise Refused(f"{problem}, so nothing was committed{''.join(lines)}")
