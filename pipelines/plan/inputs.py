"""The files that one INPUT argument names."""

import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import translate

from lexchunk.config import Config
from lexchunk.errors import UsageError
from lexchunk.readers import skip_reason
from lexchunk.storage import FileInfo, Storage, local_path, open_storage
from lexchunk.storage.local import BROKEN_LINK, printable
from lexchunk.storage.secrets import public_url
from lexchunk.tables.manifest import STATE

_WILDCARD = re.compile(r"[*?\[]")


class InputSearch:
    """One INPUT. A name that exists is taken literally, even if it holds `[` or `*`."""

    def __init__(self, argument: str, output: Storage, config: Config) -> None:
        self._output, self._options = output, config.storage_options
        self.argument = argument
        self.skipped = 0
        self.outputs: list[str] = []
        """Other outputs that the search came across. Their tables are no documents."""
        self._pattern: list[re.Pattern[str] | None] = []
        if not argument:
            raise UsageError("an input is an empty string")
        path = local_path(argument)
        url, mark, query = (
            (path or argument).partition("?") if argument.startswith("http") else (path or argument, "", "")
        )
        url, query = url.replace(os.sep, "/").rstrip("/") or "/", mark + query
        parent, _, name = url.rpartition("/")
        self._file = None
        if not parent.endswith(":/"):  # not a bare bucket
            self._open((parent or "/") + query)
            self._file = self.storage.stat(name)
        if self._file is None:
            self._open(url + query)
            if (wildcard := _WILDCARD.search(url)) and not self._has_children():
                self._open_glob(url, wildcard.start())
        target = self.storage.url_of(self._file.name if self._file else "")
        if _canonical(self.storage, target).startswith(_canonical(output, output.url)):
            raise UsageError(f"the input {target} lies in the output {output.url}: choose another output")

    def files(self) -> Iterator[FileInfo]:
        if self._file is not None:
            yield self._file
            return
        for file in self.storage.walk(enter=self._may_enter):
            # A broken link may have been a folder with files that match.
            if not _matches(self._pattern, file.name.split("/"), partly=file.stamp == BROKEN_LINK):
                continue
            if skip_reason(file.name):
                self.skipped += 1
            else:
                yield file

    def _open(self, root: str) -> None:
        self.root, self.storage = root, open_storage(root, self._options)

    def _has_children(self) -> bool:
        try:
            return bool(self.storage.children())
        except OSError:
            return False

    def _open_glob(self, url: str, wildcard: int) -> None:
        edge = url.rfind("/", 0, wildcard)
        # The current folder's own name, which `local_path` put in front, may hold brackets.
        while self.storage.is_local and (further := url.find("/", edge + 1)) > 0 and os.path.isdir(url[:further]):
            edge = further
        if url[:edge].endswith(":/"):
            raise UsageError(f"the input {public_url(url)} has a wildcard in its bucket or host")
        self._open(url[:edge] or "/")
        parts = printable(url[edge + 1 :]).replace("/**.", "/**/*.").split("/")
        self._pattern = [None if part == "**" else re.compile(translate(part)) for part in parts]

    def _may_enter(self, folder: str) -> bool:
        if not _matches(self._pattern, folder.split("/"), partly=True):
            return False
        if _canonical(self.storage, self.storage.url_of(folder)) == _canonical(self._output, self._output.url):
            return False
        if is_state := f"/{folder}".endswith(f"/{STATE}"):
            self.outputs.append(folder.removesuffix(STATE))
        if is_state or skip_reason(folder):
            self.skipped += 1
            return False
        return True


def _matches(pattern: Sequence[re.Pattern[str] | None], parts: Sequence[str], *, partly: bool) -> bool:
    """The pattern matches the path or a folder above it; with `partly`, or may match something below. None is `**`."""
    if not pattern:
        return True
    if not parts:
        return partly
    if pattern[0] is None:
        return any(_matches(pattern[1:], parts[skip:], partly=partly) for skip in range(len(parts) + 1))
    return bool(pattern[0].match(parts[0])) and _matches(pattern[1:], parts[1:], partly=partly)


def _canonical(storage: Storage, url: str) -> str:
    if storage.is_local:
        return os.path.realpath(url).rstrip("/") + "/"
    return re.sub(r"^gcs:", "gs:", re.sub(r"^s3a:", "s3:", url)).rstrip("/") + "/"
