"""Files on a web server. It has no folders, only pages that list links, and may not serve parts of a file."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from lexchunk.storage.base import StorageError, StoreDown
from lexchunk.storage.remote import RemoteStorage

T = TypeVar("T")


class WebStorage(RemoteStorage):
    def __init__(self, url: str, options: Mapping[str, Any]) -> None:
        url, mark, query = url.partition("?")
        self._query = mark + query
        super().__init__(url, options)

    def path(self, name: str) -> str:
        return super().path(name) + self._query

    def _own_options(self) -> dict[str, Any]:
        """A range of a file that the server compresses as it goes is no range of the file."""
        options = super()._own_options()
        return {**options, "headers": {"Accept-Encoding": "identity", **options.get("headers", {})}}

    def _call(self, request: Callable[[], T]) -> T:
        """fsspec calls a file missing whatever went wrong, which would make an outage look like a deletion."""
        try:
            return request()
        except FileNotFoundError as error:
            if error.__cause__ is None or getattr(error.__cause__, "status", None) in (404, 410):
                raise
            raise error.__cause__ from None

    def _details(self, name: str) -> Mapping[str, Any]:
        """A folder is a page whose address ends in a slash, and that links to something below itself."""
        details = super()._details(name)
        is_page = details.get("mimetype") == "text/html" and details["url"].partition("?")[0].endswith("/")
        return {**details, "type": "directory"} if is_page and any(self._links(name)) else details

    def _list(self, folder: str, *, recursive: bool) -> Iterator[tuple[str, Mapping[str, Any]]]:
        """A page of links gives no sizes or dates, so each file is asked for its own."""

        def described(link: tuple[str, Mapping[str, Any]]) -> tuple[str, Mapping[str, Any]]:
            try:
                return link if link[1]["type"] == "directory" else (link[0], self._details(link[0]))
            except StoreDown:
                raise
            except (FileNotFoundError, StorageError):
                return link  # whoever reads it will report the fault

        return self.each(described, sorted(dict(self._links(folder)).items()))

    def _links(self, folder: str) -> Iterator[tuple[str, Mapping[str, Any]]]:
        """Without those that sort the page or lead elsewhere: `?C=N;O=D`, `#top`, `../x`, `mailto:a`."""
        for name, details in super()._list(folder, recursive=False):
            name = "/".join(part for part in name.split("/") if part != ".")
            if name != folder and not set("?#:").intersection(name) and ".." not in name.split("/"):
                yield name, details

    def _has_ranges(self, name: str, details: Mapping[str, Any]) -> bool:
        def read_second_byte() -> bool:
            try:
                with self._fs.open(self.path(name), block_size=1, cache_type="none") as file:
                    return bool(file.seek(1) and file.read(1))
            except ValueError:
                return False

        return bool(details["size"]) and self.attempt("look up", name, read_second_byte)
