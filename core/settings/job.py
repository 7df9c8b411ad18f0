"""Settings of the job: how and where it runs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from lexchunk.settings.fields import setting


@dataclass(frozen=True, kw_only=True)
class JobSettings:
    workers: int | None = setting(None, "worker processes (default: all cores)", minimum=1, affects_rows=False)
    storage_options: dict[str, Any] = setting({}, "options for fsspec", secret=True)

    def _check_job(self) -> None:
        pass
