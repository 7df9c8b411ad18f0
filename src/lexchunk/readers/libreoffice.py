"""Runs LibreOffice on one file at a time, in a profile that runs no macro and follows no link."""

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
# A background picture is fetched in spite of those settings, so the handlers of network addresses are taken out too:
# HTTP, HTTPS and WebDAV, then FTP, CMIS and GNOME's.
_NETWORK_PROVIDERS = ("3", "12", "4", "4a", "12a", "12b", "6", "43", "999")
_PROVIDERS = "/org.openoffice.ucb.Configuration/ContentProviders/Local/SecondaryKeys/Office/ProviderData"


def has_libreoffice() -> bool:
    return _program() is not None


def to_docx(data: bytes, extension: str, import_filter: str, config: Config) -> bytes | None:
    """None if LibreOffice can't read the file. With the filter named, it doesn't take a damaged file for plain text."""
    with TemporaryDirectory(prefix="lexchunk-", ignore_cleanup_errors=True) as folder:
        source, converted = Path(folder, f"document.{extension}"), Path(folder, "document.docx")
        source.write_bytes(data)
        # Two conversions can't share a profile, and a new one adds only a tenth to the time.
        options = [f"-env:UserInstallation={_new_profile(Path(folder, 'profile'))}", "--headless", "--norestore"]
        options += [f"--infilter={import_filter}", "--convert-to", "docx:MS Word 2007 XML", "--outdir", folder]
        status = _run([str(_program()), *options, str(source)], folder, config.document_timeout)
        if status != 0 or not converted.exists():
            return None
        with converted.open("rb") as stream:
            return read_document(stream, config)


def _program() -> str | None:
    return shutil.which("soffice") or shutil.which("libreoffice")


def _new_profile(profile: Path) -> str:
    items = "".join(
        f'<item oor:path="/org.openoffice.Office.{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>'
        for path, settings in _SETTINGS.items()
        for name, value in settings.items()
    )
    removals = "".join(f'<node oor:name="Provider{name}" oor:op="remove"/>' for name in _NETWORK_PROVIDERS)
    items += f'<item oor:path="{_PROVIDERS}">{removals}</item>'
    Path(profile, "user").mkdir(parents=True)
    Path(profile, "user", "registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>', encoding="utf-8"
    )
    return profile.as_uri()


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
