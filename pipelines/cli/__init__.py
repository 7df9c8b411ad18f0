"""The `lexchunk` command. Exit status: 0 done, 1 failed, 2 wrong usage or settings."""

import argparse
import gc
import logging
import os
import sys
from collections.abc import Sequence

from lexchunk.errors import LexchunkError, UsageError
from lexchunk.version import __version__

from ..logs import explain, start_logging
from . import changes, run, search, show, verify

log = logging.getLogger(__name__)

COMMANDS = {"run": run, "verify": verify, "changes": changes, "show": show, "search": search}
"""Each module has `HELP`, `add_arguments(parser)` and `main(args)`, and imports what is slow only in `main`."""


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
    for name, module in COMMANDS.items():
        # A shortened flag would stop working on the day that another flag begins the same way.
        command = commands.add_parser(name, help=module.HELP, description=module.HELP, allow_abbrev=False)
        module.add_arguments(command)
        command.set_defaults(main=module.main)
    beam_options: list[str] = []
    if arguments[:1] == ["run"] and "--" in arguments:
        arguments, beam_options = arguments[: arguments.index("--")], arguments[arguments.index("--") + 1 :]
    return parser.parse_args(arguments, argparse.Namespace(beam_options=beam_options))
