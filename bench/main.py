"""Measures Millrace beside dlt on the sandbox and prints a Markdown report.

Fails if a run fails, or if the tools end with different or missing rows. A missed target is only reported.
"""

import argparse
from pathlib import Path

from measure import measure
from report import Results, report
from tools import TOOLS
from workloads import WORKLOADS


def main() -> None:
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
    parser.add_argument("--bin", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument(
        "--workloads",
        nargs="+",
        choices=WORKLOADS,
        default=["backfill", "routine", "slow-api", "backfill-postgres"],
        help="by default all but backfill-10x, which shows Millrace's memory at ten times the rows",
    )
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=TOOLS, help="by default all that a workload has")
    parser.add_argument("--repeats", type=int, default=3, help="measured runs of each tool (default: %(default)s)")
    arguments = parser.parse_args()
    if arguments.repeats < 1:
        parser.error("`--repeats` must be at least 1")

    results: Results = {}
    for workload in map(WORKLOADS.__getitem__, arguments.workloads):
        if tools := [tool for tool in workload.tools if tool in arguments.tools]:
            results[workload] = measure(workload, tools, arguments.repeats, arguments.bin)
    if not results:
        parser.error("none of these workloads is run with these tools")
    print(report(results, arguments.repeats, arguments.bin))


if __name__ == "__main__":
    main()
