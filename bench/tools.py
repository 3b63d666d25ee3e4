"""How each tool is told to do a workload. All of them run in the folder that they write to."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from sandbox import Sandbox
from workloads import CONCURRENCY, DIMENSIONS, HISTORY_DAYS, METRICS, TABLE, WAREHOUSE, WINDOW_DAYS


@dataclass(frozen=True)
class Job:
    programs: Path
    sandbox: Sandbox
    folder: Path
    today: date
    has_history: bool
    postgres_url: str | None

    @property
    def schema(self) -> str:
        """In PostgreSQL, where the tools share a database."""
        return self.folder.name.replace("-", "_")

    @property
    def warehouse(self) -> str:
        """As check_rows.py takes it."""
        return f"{self.postgres_url}#{self.schema}" if self.postgres_url else str(self.folder / WAREHOUSE)


def set_up_millrace(job: Job) -> list[str]:
    connection = {"base_url": job.sandbox.url, "access_token": job.sandbox.token, "max_concurrency": CONCURRENCY}
    table = {"dimensions": DIMENSIONS, "metrics": METRICS, "history": f"{HISTORY_DAYS} days"}
    transfer = {"connection": "meta", "table_group": "ads", "destination": "local", "refresh_window": WINDOW_DAYS}
    postgres = {"type": "postgres", "url": job.postgres_url, "schema": job.schema}
    definitions = {
        "connections": {"meta": {"platform": "meta_ads", **connection}},
        "destinations": {"local": postgres if job.postgres_url else {"type": "duckdb", "path": WAREHOUSE}},
        "table_groups": {"ads": {"platform": "meta_ads", "tables": {TABLE: table}}},
        "transfers": {"bench": transfer},
    }
    (job.folder / "millrace.yaml").write_text(json.dumps(definitions, indent=2))  # JSON is YAML.
    return [str(job.programs / "millrace"), "--now", f"{job.today}T12:00:00Z", "sync"]


def set_up_dlt(job: Job, *options: str) -> list[str]:
    return [
        sys.executable,
        str(Path(__file__).with_name("dlt_pipeline.py")),
        f"--url={job.sandbox.url}",
        f"--token={job.sandbox.token}",
        f"--today={job.today}",
        *(["--refresh"] if job.has_history else []),
        *([f"--postgres={job.postgres_url}", f"--schema={job.schema}"] if job.postgres_url else []),
        *options,
    ]


# Each prepares the job's folder and returns the command to run there.
TOOLS: dict[str, Callable[[Job], list[str]]] = {
    "millrace": set_up_millrace,
    "dlt": set_up_dlt,
    "dlt-by-month": lambda job: set_up_dlt(job, "--by-month"),
}
