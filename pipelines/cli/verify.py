"""`lexchunk verify`."""

import argparse

from ..logs import safe
from .options import add_config_file, config_from

HELP = "check that the chunks and sections are true to the extracted text; the original files are not opened"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", metavar="OUTPUT", help="the output of a run")
    add_config_file(parser)


def main(args: argparse.Namespace) -> int:
    config = config_from(args)
    from lexchunk.tables.verify import verify_output

    verdict = verify_output(args.output, config.storage_options)
    print(safe(str(verdict), config))
    return 0 if verdict.ok else 1
