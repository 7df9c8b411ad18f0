"""The packages that `citations` needs."""

from functools import cache

from lexchunk.errors import UsageError


@cache
def eyecite_versions() -> dict[str, str]:
    """Their versions, on which the links depend."""
    from importlib.metadata import PackageNotFoundError, version

    try:
        return {name: version(name) for name in ("eyecite", "reporters-db")}
    except PackageNotFoundError:
        raise UsageError("citations needs an extra: pip install 'lexchunk[citations]'") from None
