"""`lexchunk changes`."""

import argparse
import logging
import sys
from collections import Counter

from lexchunk.tables.changes import read_changes
from lexchunk.tables.json_lines import json_lines

from .options import add_config_file, config_from

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", metavar="OUTPUT", help="the output of a run")
    parser.add_argument("--since", type=int, required=True, metavar="N", help="the last run that you have; 0 for none")
    came_and_went = "also give as removed the chunks that came and went since (default: yes)"
    parser.add_argument("--resume", action=argparse.BooleanOptionalAction, default=True, help=came_and_went)
    add_config_file(parser)


def main(args: argparse.Namespace) -> int:
    config, counts = config_from(args), Counter[str]()
    changes = read_changes(args.output, args.since, resume=args.resume, storage_options=config.storage_options)
    for batch in changes:
        counts.update(batch["change"].to_pylist())
        sys.stdout.writelines(json_lines(batch))
    tally = ", ".join(f"{count:,} {kind}" for kind, count in sorted(counts.items())) or "no changes"
    log.info("From run %d to run %d: %s", args.since, changes.run, tally)
    return 0
