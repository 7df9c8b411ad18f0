"""How a setting is declared. Flags, help, checks and the re-run fingerprint all derive from the declaration."""

from dataclasses import field
from typing import TypeVar

T = TypeVar("T")


def setting(
    default: T,
    help: str,
    *,
    minimum: float | None = None,
    maximum: float | None = None,
    choices: tuple[str, ...] | None = None,
    flag: str | None = None,
    metavar: str | None = None,
    affects_rows: bool = True,
    secret: bool = False,
) -> T:
    """Declare a setting. `flag` replaces the name-derived flag; a secret has no flag and is never written or shown."""
    metadata = {
        "help": help,
        "minimum": minimum,
        "maximum": maximum,
        "choices": choices,
        "flag": flag,
        "metavar": metavar,
        "affects_rows": affects_rows and not secret,
        "secret": secret,
    }
    if isinstance(default, dict):
        return field(default_factory=default.copy, metadata=metadata, repr=not secret, hash=False)  # type: ignore[return-value]
    return field(default=default, metadata=metadata, repr=not secret)
