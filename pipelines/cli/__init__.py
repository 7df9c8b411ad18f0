"""The `lexchunk` command. Exit status: 0 done, 1 failed, 2 wrong usage or settings."""

import argparse
import gc
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from lexchunk.errors import LexchunkError, UsageError
from lexchunk.version import __version__

from ..logs import explain, start_logging

log = logging.getLogger(__name__)

COMMANDS = {
    "run": "chunk documents into Parquet tables; run again, it does only what has changed",
    "verify": "check that the chunks and sections are true to the extracted text; the original files are not opened",
    "changes": "print the net changes after a run, one JSON object a line, with the chunks' rows",
    "show": "show one document's chunks, in the terminal or beside its source in a web page",
    "search": "list the chunks of an output that best match some words, by BM25",
}
"""Each has a module with `add_arguments(parser)` and `main(args)`. Only the chosen one is imported."""


def main(argv: Sequence[str] | None = None) -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start a thread a core, and we use none
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow's own keeps 30 MB or more of what we free
    gc.set_threshold(200_000, 20, 20)  # Rows are millions of small objects with no cycles.
    args = _parse(list(sys.argv[1:] if argv is None else argv))
    start_logging(None, verbose=getattr(args, "verbose", False))
    try:
        status: int = args.main(args)
        sys.stdout.flush()
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (LexchunkError, OSError) as error:
        log.debug("the command failed", exc_info=True)
        log.error("%s", explain(error, None))
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        log.error("interrupted%s", ": the same command will resume" if args.command == "run" else "")
        return 1
    return status


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="lexchunk", description="Turns legal documents into sentence-window chunks for retrieval."
    )
    parser.add_argument("--version", action="version", version=f"lexchunk {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, about in COMMANDS.items():
        # A shortened flag would stop working on the day that another flag begins the same way.
        command = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        if arguments[:1] == [name]:
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(main=module.main)
    beam_options: list[str] = []
    if arguments[:1] == ["run"] and "--" in arguments:
        arguments, beam_options = arguments[: arguments.index("--")], arguments[arguments.index("--") + 1 :]
    return parser.parse_args(arguments, argparse.Namespace(beam_options=beam_options))
