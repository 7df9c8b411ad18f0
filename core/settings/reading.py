"""Settings of the readers."""

from __future__ import annotations

from dataclasses import dataclass

from lexchunk.settings.fields import setting


@dataclass(frozen=True, kw_only=True)
class ReadSettings:
    text_field: str | None = setting(None, "the field that holds a record's text (a dotted path)")
    id_field: str | None = setting(None, "the field that holds a record's id (a dotted path)")

    def _check_reading(self) -> None:
        pass
