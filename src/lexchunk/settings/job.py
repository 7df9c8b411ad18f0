"""Settings of the job: how and where it runs."""

from dataclasses import dataclass
from typing import Any

from lexchunk.errors import UsageError
from lexchunk.settings.fields import setting


@dataclass(frozen=True, kw_only=True)
class JobSettings:
    workers: int | None = setting(
        None,
        "local worker processes (default: all cores); on a cluster, how many it has",
        minimum=1,
        affects_rows=False,
    )
    unit_mb: float | None = setting(
        None, "megabytes of text in a work unit (default: 2 to 64, by input size)", minimum=0.001, affects_rows=False
    )
    document_timeout: float = setting(
        120.0, "seconds that one document may take before it becomes an error", minimum=0.1, affects_rows=False
    )
    max_error_rate: float | None = setting(
        None, "fail the run if more than this share of documents is bad", minimum=0, maximum=1, affects_rows=False
    )
    metadata: str | None = setting(
        None, "a CSV, JSONL or Parquet file of your own fields, by doc_id", metavar="FILE", affects_rows=False
    )
    require_metadata: bool = setting(False, "a document that no row covers is an error", affects_rows=False)
    keep_runs: int = setting(30, "runs whose changes are kept", minimum=1, affects_rows=False)
    storage_options: dict[str, Any] = setting({}, "options for fsspec, in one table or a table a protocol", secret=True)

    def _check_job(self) -> None:
        if self.require_metadata and self.metadata is None:
            raise UsageError("require_metadata needs a metadata file: name it with --metadata")
        for name in ("unit_mb", "document_timeout"):
            if (getattr(self, name) or 0) > 1e6:
                raise UsageError(f"{name} must be at most 1000000, not {getattr(self, name)}")
