"""Logging to stderr, for the driver and for workers."""

import logging
import sys

from lexchunk.config import Config
from lexchunk.display.strings import printable
from lexchunk.storage.secrets import redact


class _Handler(logging.Handler):
    def __init__(self, config: Config | None) -> None:
        super().__init__()
        self._config = config

    def emit(self, record: logging.LogRecord) -> None:
        level = "" if record.levelno == logging.INFO else f"{record.levelname.lower()}: "
        clear_progress_bar = "\r\x1b[K" if sys.stderr.isatty() else ""
        try:
            sys.stderr.write(f"{clear_progress_bar}{level}{safe(self.format(record), self._config)}\n")
        except Exception:
            self.handleError(record)


def start_logging(config: Config | None, *, verbose: bool, others: bool = True) -> None:
    """`others` shows other libraries' warnings. The root gets a handler either way, or Beam would add its own."""
    ours, root = logging.getLogger("lexchunk"), logging.getLogger()
    ours.setLevel(logging.DEBUG if verbose else logging.INFO)
    ours.propagate = False
    ours.handlers = [_Handler(config)]
    if all(isinstance(handler, _Handler | logging.NullHandler) for handler in root.handlers):
        root.handlers = [_Handler(config) if others else logging.NullHandler()]
        root.handlers[0].addFilter(lambda record: "apitools" not in str(record.msg))


def safe(text: str, config: Config | None) -> str:
    """With no secrets, and nothing that a terminal would obey."""
    return printable(redact(text, config.storage_options if config else {}), keep="\n\t")


def explain(error: BaseException, config: Config | None) -> str:
    if isinstance(error, OSError) and error.strerror:
        return safe(f"{error.filename}: {error.strerror}" if error.filename else error.strerror, config)
    return safe(str(error), config)
