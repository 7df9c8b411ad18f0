"""Runs LibreOffice on one file at a time, in a profile that runs no macro and follows no link."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from lexchunk.config import Config
from lexchunk.readers.raw import UnreadableError
from lexchunk.readers.streams import read_document
from lexchunk.watchdog import own_deadline

_SETTINGS = {
    "Common/Security/Scripting": {
        "DisableMacrosExecution": "true",
        "DisableActiveContent": "true",
        "BlockUntrustedRefererLinks": "true",
    },
    "Writer/Content/Update": {"Link": "2", "Field": "false", "Chart": "false"},
}
_idle: dict[int, list[TemporaryDirectory[str]]] = {}
"""By process, the profiles that no conversion is using. A new one takes seconds to set up, and two can't share one."""


def has_libreoffice() -> bool:
    return _program() is not None


def to_docx(data: bytes, extension: str, import_filter: str, config: Config) -> bytes | None:
    """None if LibreOffice can't read the file. With the filter named, it doesn't take a damaged file for plain text."""
    idle = _idle.setdefault(os.getpid(), [])
    try:
        profile = idle.pop()
    except IndexError:
        profile = _new_profile()
    with TemporaryDirectory(prefix="lexchunk-", ignore_cleanup_errors=True) as folder:
        source = Path(folder, f"document.{extension}")
        source.write_bytes(data)
        options = [f"-env:UserInstallation={Path(profile.name).as_uri()}", "--headless", "--norestore"]
        options += [f"--infilter={import_filter}", "--convert-to", "docx:MS Word 2007 XML", "--outdir", folder]
        try:
            status = _run([str(_program()), *options, str(source)], folder, config.document_timeout)
        except BaseException:
            profile.cleanup()
            raise
        idle.append(profile)
        if status != 0 or not source.with_suffix(".docx").exists():
            return None
        with source.with_suffix(".docx").open("rb") as converted:
            return read_document(converted, config)


def _program() -> str | None:
    return shutil.which("soffice") or shutil.which("libreoffice")


def _new_profile() -> TemporaryDirectory[str]:
    profile = TemporaryDirectory(prefix="lexchunk-libreoffice-", ignore_cleanup_errors=True)
    items = "".join(
        f'<item oor:path="/org.openoffice.Office.{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>'
        for path, settings in _SETTINGS.items()
        for name, value in settings.items()
    )
    Path(profile.name, "user").mkdir()
    Path(profile.name, "user", "registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>', encoding="utf-8"
    )
    return profile


def _run(command: list[str], folder: str, seconds: float) -> int:
    quiet, environment = subprocess.DEVNULL, os.environ | {"TMPDIR": folder}
    # `soffice` only starts the real program, so the two get a process group of their own, and end together.
    process = subprocess.Popen(
        command, stdin=quiet, stdout=quiet, stderr=quiet, env=environment, start_new_session=True
    )
    try:
        with own_deadline(seconds):
            return process.wait(seconds)
    except subprocess.TimeoutExpired:
        message = f"LibreOffice took over {seconds:g} seconds: raise --document-timeout to try it again"
        raise UnreadableError("timeout", message) from None
    finally:
        if process.returncode is None:
            if sys.platform == "win32":
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
            else:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.wait()
