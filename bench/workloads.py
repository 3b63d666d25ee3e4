"""What is measured: Meta's ad level, a row per ad and day, into DuckDB or PostgreSQL."""

import math
from dataclasses import dataclass
from datetime import date

TABLE = "ad_daily"
WAREHOUSE = "warehouse.duckdb"
TEXT_FIELDS = [
    "account_id",
    "account_currency",
    "campaign_id",
    "campaign_name",
    "adset_id",
    "adset_name",
    "ad_id",
    "ad_name",
]
DIMENSIONS = ["date", *TEXT_FIELDS]
METRICS = ["spend", "impressions", "clicks", "reach", "actions.purchase", "action_values.purchase"]
COLUMNS = [field.replace(".", "_") for field in DIMENSIONS + METRICS]

TODAY = date(2026, 12, 31)
HISTORY_DAYS = 365
WINDOW_DAYS = 3
PAGE_SIZE = 500
CONCURRENCY = 8


@dataclass(frozen=True)
class Workload:
    name: str
    accounts: int
    ads: int
    tools: tuple[str, ...] = ("millrace", "dlt")
    latency_ms: int = 0
    # The history is loaded the day before, unmeasured; the measured run then fetches only the refresh window.
    is_routine: bool = False
    # Replies come from the sandbox's memory, so that making them takes little of the cores that the tools need.
    caches_replies: bool = True
    into_postgres: bool = False
    min_speedup: int | None = None
    max_megabytes: int | None = None

    @property
    def rows(self) -> int:
        """In the table afterwards. A routine run adds its own day to the history."""
        return self.accounts * self.ads * (HISTORY_DAYS + self.is_routine)

    @property
    def fewest_calls(self) -> int:
        """The list of accounts, then nothing but full pages."""
        days = WINDOW_DAYS if self.is_routine else HISTORY_DAYS
        return 1 + self.accounts * math.ceil(self.ads * days / PAGE_SIZE)


WORKLOADS = {
    workload.name: workload
    for workload in [
        Workload("backfill", accounts=14, ads=200, min_speedup=6, max_megabytes=300),
        Workload("routine", accounts=14, ads=200, is_routine=True, min_speedup=6),
        Workload("slow-api", accounts=1, ads=200, latency_ms=200, tools=("millrace", "dlt", "dlt-by-month")),
        Workload("backfill-postgres", accounts=14, ads=200, into_postgres=True, min_speedup=4, max_megabytes=300),
        Workload("backfill-10x", accounts=14, ads=2000, tools=("millrace",), caches_replies=False, max_megabytes=300),
    ]
}
