"""`lexchunk run`."""

import argparse
import signal
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from lexchunk.display.strings import counted
from lexchunk.errors import UsageError
from lexchunk.report.notices import notices
from lexchunk.storage.secrets import public_url

from ..driver.job import run_job
from ..driver.survey import Request
from ..logs import safe, start_logging
from ..runners.base import NotSubmitted
from ..runners.choice import choose_runner
from .options import add_settings, config_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "lexchunk run INPUT... --output URL [options] [-- BEAM_OPTIONS...]"
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a file, folder, glob or fsspec URL")
    parser.add_argument("-o", "--output", required=True, metavar="URL", help="a new folder, or an earlier output")
    parser.add_argument("--runner", metavar="NAME", help="direct (the default), dask, dataflow or another Beam runner")
    parser.add_argument("--limit", type=int, metavar="N", help="try only the first N documents")
    parser.add_argument("--full", action="store_true", help="chunk everything again")
    parser.add_argument("--allow-deletes", action="store_true", help="let the run lose over 20%% of the output")
    parser.add_argument("--dry-run", action="store_true", help="say what would be done, and write nothing")
    parser.add_argument("-v", "--verbose", action="store_true", help="log each merge, removal, fix and fall-back")
    add_settings(parser)


def main(args: argparse.Namespace) -> int:
    began, config = time.monotonic(), config_from(args)
    if args.limit is not None and args.limit < 1:
        raise UsageError(f"--limit must be at least 1, not {args.limit}")
    start_logging(config, verbose=args.verbose)

    runner = choose_runner(args.runner, args.beam_options, config.workers)
    request = Request(args.inputs, args.output, config, args.limit, args.full, args.allow_deletes, args.verbose)
    if args.dry_run:
        from ..driver.dry_run import describe_run

        lines = list(describe_run(request, runner))
    else:
        try:
            with _stopping_gracefully():
                report = run_job(request, runner)
            lines = list(_summary(report, public_url(args.output), time.monotonic() - began))
        except NotSubmitted as outcome:
            lines = [str(outcome)]
    print(safe("\n".join(lines), config))
    return 0


@contextmanager
def _stopping_gracefully() -> Iterator[None]:
    """Schedulers stop a job with SIGTERM. Taken as Ctrl-C, it frees the lock for a successor on another machine."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def _summary(report: Mapping[str, Any], output: str, seconds: float) -> Iterator[str]:
    counts, documents = report["counts"], counted(report["documents"], "document")
    yield (
        f"Run {report['run']}: {counted(report['chunks'], 'chunk')} from {documents}, "
        f"{report['processed_documents']:,} chunked by this run in {seconds:.1f} s"
    )
    yield report["summary"]
    if report["run"] > 1:
        yield "Changes: " + (", ".join(f"{n:,} {kind}" for kind, n in report["changes"].items() if n) or "none")
    if deleted := counts.get("deleted_documents"):
        yield f"Deleted: {counted(deleted, 'document')}"
    if report["errors"]:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in report["errors_by_reason"].items())
        yield f"{counted(report['errors'], 'error')}, in the errors table: {reasons}"
    for notice in notices(report):
        yield f"WARNING: {notice.words}"
        yield from (f"  {name}" for name in notice.names)
        if notice.others:
            yield "  ... and more, in report.json"
    if counts.get("skipped_files"):
        yield f"Skipped as hidden or system: {counted(counts['skipped_files'], 'file')}"
    yield f"Report: {output.rstrip('/')}/report.html"
