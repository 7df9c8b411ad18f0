"""Servers on loopback."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

OFFLINE = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ACCESS_KEY_ID": "dummy-key-1234",
    "AWS_SECRET_ACCESS_KEY": "dummy-secret-5678",
    "GCSFS_NO_TELEMETRY": "1",
    "NO_GCE_CHECK": "true",
    "GCSFS_EXPERIMENTAL_ZB_HNS_SUPPORT": "false",
}
"""The environment in which no storage client calls an outside host."""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def program(name):
    found = shutil.which(name, path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    return found or pytest.skip(f"{name} is not installed")


@contextmanager
def serving(arguments, port=None, env=None):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, arguments)), env={**os.environ, **(env or {})}, **quiet) as process:
        try:
            while port is not None and not _answers(port):
                assert process.poll() is None, f"{arguments[0]} did not start"
                time.sleep(0.1)
            yield process
        finally:
            process.kill()


def _answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
