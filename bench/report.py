"""The results as Markdown."""

import os
import platform
import re
import subprocess
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from statistics import median, median_high

from measure import Run
from workloads import CONCURRENCY, Workload

type Results = dict[Workload, dict[str, list[Run]]]

MAX_TIME_OVER_FLOOR = 0.25
MAX_EXTRA_CALLS = 0.15


def typical(runs: list[Run]) -> Run:
    return Run(
        seconds=median(run.seconds for run in runs),
        megabytes=median(run.megabytes for run in runs),
        calls=median_high(run.calls for run in runs),
    )


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, ["---"] * len(header), *rows])


def figures(workload: Workload, tool: str, runs: list[Run]) -> list[str]:
    run, times = typical(runs), [run.seconds for run in runs]
    seconds = f"{run.seconds:.2f} ({min(times):.2f} to {max(times):.2f})"
    return [workload.name, f"{workload.rows:,}", tool, seconds, f"{run.megabytes:,.0f}", f"{run.calls:,}"]


def targets(workload: Workload, runs: dict[str, list[Run]]) -> Iterator[tuple[str, str, bool]]:
    """Each target that these runs can decide: what it is, what was measured, and whether it is met."""
    if "millrace" not in runs:
        return
    ours = typical(runs["millrace"])
    if workload.min_speedup and "dlt" in runs:
        speedup = typical(runs["dlt"]).seconds / ours.seconds
        yield f"At least {workload.min_speedup} times as fast as dlt", f"{speedup:.2f}", speedup >= workload.min_speedup
    if workload.max_megabytes:
        peak = max(run.megabytes for run in runs["millrace"])
        yield f"At most {workload.max_megabytes} MB in any run", f"{peak:.0f} MB", peak <= workload.max_megabytes
    if workload.latency_ms:
        floor = ours.calls * workload.latency_ms / 1000 / CONCURRENCY
        over = ours.seconds / floor - 1
        target = f"Within {MAX_TIME_OVER_FLOOR:.0%} of calls * latency / {CONCURRENCY}, which is {floor:.2f} s"
        yield target, f"{over:+.1%}", over <= MAX_TIME_OVER_FLOOR
        extra = ours.calls / workload.fewest_calls - 1
        target = f"At most {MAX_EXTRA_CALLS:.0%} more calls than the fewest possible, {workload.fewest_calls}"
        yield target, f"{extra:+.1%}", extra <= MAX_EXTRA_CALLS


def hardware() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    gibibytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    cores = len(os.sched_getaffinity(0))
    return f"{model[1] if model else platform.machine()}, {cores} cores shared with the sandbox, {gibibytes:.0f} GiB"


def versions(results: Results, programs: Path) -> str:
    tools = {tool for runs in results.values() for tool in runs}
    names = [f"Linux {platform.release()}"]
    if "millrace" in tools:
        names.append(subprocess.check_output([programs / "millrace", "--version"], text=True).strip())
    if any(workload.into_postgres for workload in results):
        names.append(subprocess.check_output(["postgres", "--version"], text=True).strip())
    if tools != {"millrace"}:
        libraries = ", ".join(f"{name} {version(name)}" for name in ["duckdb", "pyarrow"])
        names.append(f"dlt {version('dlt')} on Python {platform.python_version()} with {libraries}")
    return "; ".join(names)


def report(results: Results, repeats: int, programs: Path) -> str:
    measured = [figures(workload, *item) for workload, runs in results.items() for item in runs.items()]
    verdicts = [
        [workload.name, target, value, "yes" if is_met else "**no**"]
        for workload, runs in results.items()
        for target, value, is_met in targets(workload, runs)
    ]
    sections = [
        table(["Workload", "Rows afterwards", "Tool", "Seconds (range)", "Peak MB", "API calls"], measured),
        *([table(["Workload", "Target", "Measured", "Met"], verdicts)] if verdicts else []),
        f"- Medians of {repeats} alternating runs after a warm-up.\n- {hardware()}.\n- {versions(results, programs)}.",
    ]
    return "\n\n".join(sections)
