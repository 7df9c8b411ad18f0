"""Runs the Tesseract program."""

import os
import re
import subprocess
from functools import cache

from lexchunk.errors import UsageError
from lexchunk.watchdog import own_deadline

PAGE_SECONDS = 180
_LANGUAGE = re.compile(r"(?!osd|equ)[a-z]{3}(?:_[a-z]+)*(?<!_vert)")
"""Tesseract also lists its data for orientation, equations, whole scripts and vertical writing."""
_INSTALL = (
    "install it with `apt-get install tesseract-ocr`, `brew install tesseract` or "
    "`conda install -c conda-forge tesseract`, on every machine that runs the job"
)


@cache
def ocr_version() -> str:
    """Tesseract's version and languages. Raises a `UsageError` that says how to install it if it can't be used."""
    try:
        version, languages = _run("--version").decode(errors="replace").split()[:2], _languages()
    except (OSError, subprocess.SubprocessError):
        raise UsageError(f"--ocr needs Tesseract, and `tesseract` could not be run: {_INSTALL}") from None
    if not languages:
        raise UsageError("--ocr needs the data of a language: install `tesseract-ocr-eng`, or set TESSDATA_PREFIX")
    return " ".join(version if languages == "eng" else [*version, languages])


@cache
def _languages() -> str:
    """Those installed, as `eng+deu`. Tesseract tries the later ones on a word that it reads badly in the first."""
    listed = _run("--list-langs").decode(errors="replace").splitlines()[1:]
    names = [name for name in map(str.strip, listed) if _LANGUAGE.fullmatch(name)]
    return "+".join(sorted(names, key=lambda name: (name != "eng", name)))


def recognise(image: bytes, dpi: int, segmentation: int) -> bytes:
    """The hOCR of an image. Raises a `SubprocessError` if Tesseract fails or takes too long."""
    options = ("--dpi", str(dpi), "--psm", str(segmentation), "-c", "tessedit_create_hocr=1")
    return _run("stdin", "stdout", "-l", _languages(), *options, image=image)


def _run(*arguments: str, image: bytes = b"") -> bytes:
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}  # The job already has a worker for each core.
    with own_deadline(PAGE_SECONDS):
        command = ["tesseract", *arguments]
        return subprocess.run(
            command, input=image, capture_output=True, check=True, timeout=PAGE_SECONDS, env=environment
        ).stdout
