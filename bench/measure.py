"""Runs a workload with each tool in turn, and checks what they loaded."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import nullcontext
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

from postgres import run_sql, serve_postgres
from sandbox import serve
from tools import TOOLS, Job
from workloads import TODAY, Workload


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    calls: int


def run_once(tool: str, job: Job) -> Run:
    command = TOOLS[tool](job)
    os.sync()  # Or this run's first fsync would pay for what others wrote.
    calls_before = job.sandbox.calls()
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=job.folder, stdout=log, stderr=log) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status != 0:
            log.seek(0)
            raise SystemExit(f"{log.read()}error: `{tool}` ended with status {os.waitstatus_to_exitcode(status)}")
    # The peak is that of the largest process in the tree. Each tool works in a single one.
    return Run(seconds, usage.ru_maxrss * 1024 / 1e6, job.sandbox.calls() - calls_before)


def save_starting_point(tool: str, job: Job) -> None:
    job.folder.mkdir()
    if job.has_history:
        yesterday = replace(job, today=job.today - timedelta(days=1))
        run_once(tool, replace(yesterday, has_history=False))
        run_once(tool, yesterday)  # A first refresh does set-up that later ones do not.
    shutil.copytree(job.folder, job.folder.with_suffix(".start"))


def restore_starting_point(job: Job) -> None:
    shutil.rmtree(job.folder)
    shutil.copytree(job.folder.with_suffix(".start"), job.folder)
    if job.postgres_url:
        # Or this run would pay for the upkeep of what the last one wrote.
        run_sql(job.postgres_url, f"DROP SCHEMA IF EXISTS {job.schema} CASCADE", "VACUUM ANALYZE", "CHECKPOINT")


def check_rows(workload: Workload, jobs: list[Job]) -> None:
    # In a process of its own, since the kernel counts this one's peak memory towards every child started later.
    command = [sys.executable, str(Path(__file__).with_name("check_rows.py")), str(workload.rows)]
    if subprocess.run([*command, *(job.warehouse for job in jobs)]).returncode != 0:
        raise SystemExit(f"error: the rows of `{workload.name}` are wrong")


def measure(workload: Workload, tools: list[str], repeats: int, programs: Path) -> dict[str, list[Run]]:
    runs: dict[str, list[Run]] = {tool: [] for tool in tools}
    # Beside the programs, as the system's temporary folder may be in memory, where durability costs nothing.
    with (
        serve(programs, workload) as sandbox,
        tempfile.TemporaryDirectory(dir=programs.parent) as scratch,
        serve_postgres(Path(scratch)) if workload.into_postgres else nullcontext() as url,
    ):
        jobs = {tool: Job(programs, sandbox, Path(scratch, tool), TODAY, workload.is_routine, url) for tool in tools}
        for tool, job in jobs.items():
            save_starting_point(tool, job)
        for turn in range(repeats + 1):
            for tool, job in jobs.items():
                restore_starting_point(job)
                run = run_once(tool, job)
                label = f"{workload.name}, {tool}, {f'run {turn}' if turn else 'warm-up'}"
                print(f"{label}: {run.seconds:.2f} s, {run.megabytes:.0f} MB, {run.calls} calls", file=sys.stderr)
                if turn:
                    runs[tool].append(run)
        check_rows(workload, list(jobs.values()))
    return runs
