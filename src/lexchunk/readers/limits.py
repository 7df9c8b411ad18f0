"""The limits that keep one input from exhausting a worker, and what is said when one is passed."""

from lexchunk.config import Config
from lexchunk.readers.raw import UnreadableError

# A line takes some 230 bytes to lay out however short it is, so the limit on size alone would not bound memory.
_LINES_PER_MB = 20_000


def document_limit(config: Config) -> int:
    return config.max_document_mb * 1_000_000


def too_large(config: Config) -> UnreadableError:
    return UnreadableError("too_large", f"over {config.max_document_mb} MB: split it, or raise --max-document-mb")


def check_lines(lines: int, config: Config) -> None:
    limit = config.max_document_mb * _LINES_PER_MB
    if lines > limit:
        message = f"{lines:,} lines, where the limit is {limit:,}: split it, or raise --max-document-mb"
        raise UnreadableError("too_large", message)


def check_text(text: str, config: Config) -> None:
    if len(text) > config.max_document_mb * _LINES_PER_MB:
        check_lines(sum(map(text.count, "\n\r\f\v\x85\u2028\u2029")) - text.count("\r\n"), config)


def too_deep(limit: int) -> UnreadableError:
    return UnreadableError("too_deep", f"nested more than {limit} levels deep (see --max-nesting)")


def too_many_layers(config: Config) -> UnreadableError:
    message = f"more than {config.max_archive_depth} layers of files inside files (see --max-archive-depth)"
    return UnreadableError("too_deep", message)


class Expansion:
    """Counts the bytes that one file expands to, through all its layers."""

    def __init__(self, file_size: int | None, config: Config) -> None:
        self._ratio = config.max_expansion
        self._left = float("inf") if file_size is None else file_size * self._ratio + document_limit(config)

    @property
    def exceeded(self) -> bool:
        return self._left < 0

    def spend(self, size: int) -> None:
        self._left -= size
        if self.exceeded:
            message = f"expands to over {self._ratio} times its size: if you trust it, raise --max-expansion"
            raise UnreadableError("too_large", message)
