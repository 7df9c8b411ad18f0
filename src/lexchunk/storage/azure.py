"""Azure Blob Storage, where adlfs needs help with folder markers and copies."""

import time
from collections.abc import Iterator, Mapping
from typing import Any

from fsspec.asyn import sync

from lexchunk.storage.base import StorageError
from lexchunk.storage.remote import RemoteStorage

POLL_SECONDS = 0.5


class AzureStorage(RemoteStorage):
    def _list(self, folder: str, *, recursive: bool) -> Iterator[tuple[str, Mapping[str, Any]]]:
        """adlfs drops the slash of the marker `cases/`, and lists an empty file `cases`, which is not there."""
        for name, details in super()._list(folder, recursive=recursive):
            if details["size"] or details["type"] == "directory" or not recursive or self.stat(name):
                yield name, details

    def _copy(self, source: str, target: str) -> None:
        """adlfs only starts the copy, and the caller is about to delete the source."""
        super()._copy(source, target)
        container, blob, _ = self._fs.split_path(self.path(target))
        properties = self._fs.service_client.get_blob_client(container, blob).get_blob_properties
        while (copy := self.attempt("write", target, lambda: sync(self._fs.loop, properties)).copy).status == "pending":
            time.sleep(POLL_SECONDS)
        if copy.status != "success":
            raise StorageError(f"cannot write {self.url_of(target)}: the copy {copy.status}: {copy.status_description}")
