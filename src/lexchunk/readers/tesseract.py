"""Runs the Tesseract program."""

from __future__ import annotations

import os
import subprocess
from functools import cache

from lexchunk.errors import UsageError
from lexchunk.watchdog import own_deadline

PAGE_SECONDS = 180
_INSTALL = (
    "install it with `apt-get install tesseract-ocr`, `brew install tesseract` or "
    "`conda install -c conda-forge tesseract`, on every machine that runs the job"
)


@cache
def ocr_version() -> str:
    """Tesseract's version. Raises a `UsageError` that says how to install it if it can't be used."""
    try:
        version, languages = (_run(flag).decode(errors="replace").split() for flag in ("--version", "--list-langs"))
    except (OSError, subprocess.SubprocessError):
        raise UsageError(f"--ocr needs Tesseract, and `tesseract` could not be run: {_INSTALL}") from None
    if "eng" not in languages:
        raise UsageError("--ocr needs Tesseract's English data: install `tesseract-ocr-eng`, or set TESSDATA_PREFIX")
    return " ".join(version[:2])


def recognise(image: bytes, dpi: int, segmentation: int) -> bytes:
    """The hOCR of an image. Raises a `SubprocessError` if Tesseract fails or takes too long."""
    options = ("--dpi", str(dpi), "--psm", str(segmentation), "-c", "tessedit_create_hocr=1")
    return _run("stdin", "stdout", "-l", "eng", *options, image=image)


def _run(*arguments: str, image: bytes = b"") -> bytes:
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}  # The job already has a worker for each core.
    with own_deadline(PAGE_SECONDS):
        command = ["tesseract", *arguments]
        return subprocess.run(
            command, input=image, capture_output=True, check=True, timeout=PAGE_SECONDS, env=environment
        ).stdout
