"""The servers that the checks talk to. All listen on 127.0.0.1, and no proxy may stand in between."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from google.auth.credentials import Credentials
from google.cloud import bigquery

HOST = "127.0.0.1"
PROJECT = "sandbox-project"
os.environ["no_proxy"] = HOST


@contextmanager
def running(command: list[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:  # noqa: ANN401
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def sandbox(*arguments: str) -> Iterator[dict[str, Any]]:
    """Gives what `millrace-sandbox` prints."""
    with running(["millrace-sandbox", *arguments], stdout=subprocess.PIPE) as process:
        yield json.loads(process.stdout.readline())


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


@contextmanager
def emulator(folder: Path) -> Iterator[str]:
    """Gives the URL of local-bigquery, which keeps its data, extensions and log in the folder."""
    with socket.create_server((HOST, 0)) as placeholder:
        port = placeholder.getsockname()[1]
    command = [sys.executable, str(Path(__file__).with_name("emulator.py")), f"--host={HOST}", f"--port={port}"]
    command += ["--grpc-port=0", f"--project={PROJECT}", f"--data-dir={folder / 'data'}"]
    log = folder / "emulator.log"
    environment = {"HOME": str(folder), "TZ": "UTC"}
    with log.open("wb") as output, running(command, env=environment, stdout=output, stderr=output) as process:
        while not is_listening(port):
            if process.poll() is not None:
                raise RuntimeError(f"the emulator did not start: {log.read_text()}")
            time.sleep(0.2)
        yield f"http://{HOST}:{port}"


def google_client(url: str, credentials: Credentials) -> bigquery.Client:
    return bigquery.Client(PROJECT, credentials, client_options={"api_endpoint": url})
