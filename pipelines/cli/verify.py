"""`lexchunk verify`."""

import argparse

from lexchunk.tables.verify import verify_output

from ..logs import safe
from .options import add_config_file, config_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", metavar="OUTPUT", help="the output of a run")
    add_config_file(parser)


def main(args: argparse.Namespace) -> int:
    config = config_from(args)

    verdict = verify_output(args.output, config.storage_options)
    print(safe(str(verdict), config))
    return 0 if verdict.ok else 1
