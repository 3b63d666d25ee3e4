"""The local Meta that every tool reads from."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from workloads import TODAY, Workload


@dataclass(frozen=True)
class Sandbox:
    url: str
    token: str

    def calls(self) -> int:
        """API calls since the start."""
        with closing(HTTPConnection(urlsplit(self.url).netloc)) as connection:
            connection.request("GET", "/_sandbox/calls")
            return int(json.load(connection.getresponse())["calls"])


@contextmanager
def serve(programs: Path, workload: Workload) -> Iterator[Sandbox]:
    command = [
        str(programs / "millrace-sandbox"),
        f"--now={TODAY}T12:00:00Z",
        f"--accounts={workload.accounts}",
        f"--ads={workload.ads}",
        f"--latency-ms={workload.latency_ms}",
        # Figures hold still, so that runs at different times can be compared.
        "--no-late-conversions",
        "--no-intraday-growth",
        *(["--cache"] if workload.caches_replies else []),
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            greeting = process.stdout and process.stdout.readline()
            if not greeting:
                raise SystemExit("error: the sandbox did not start")
            yield Sandbox(**json.loads(greeting))
        finally:
            process.terminate()
