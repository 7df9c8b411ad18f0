"""`python -m lexchunk`."""

import sys

from lexchunk.pipelines.cli import main

if __name__ == "__main__":
    sys.exit(main())
