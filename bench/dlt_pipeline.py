"""Loads the benchmark's table with dlt, as fast as we could make it. Writes to the current folder."""

import argparse
import gc
import json
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from itertools import groupby
from typing import Any

import dlt
import duckdb
import pyarrow as pa
import requests
from dlt.common.typing import TLoaderFileFormat

from insights_page import FIELDS, read_page
from workloads import CONCURRENCY, HISTORY_DAYS, PAGE_SIZE, TABLE, WAREHOUSE, WINDOW_DAYS

type DayRange = tuple[date, date]

DLT_SETTINGS = {
    "RUNTIME__DLTHUB_TELEMETRY": "false",
    "ENABLE_RUNTIME_TRACE": "false",
    "RESTORE_FROM_DESTINATION": "false",
    "EXTRACT__WORKERS": str(CONCURRENCY),
}
# COPY from several uncompressed CSV files at once is faster than from Parquet through ADBC.
POSTGRES_SETTINGS = {"DATA_WRITER__FILE_MAX_ITEMS": "130000", "DATA_WRITER__DISABLE_COMPRESSION": "true"}
# Without them all, Meta leaves out archived and deleted ads. Millrace asks for the same.
AD_STATUSES = [
    "ACTIVE",
    "PAUSED",
    "DELETED",
    "ARCHIVED",
    "IN_PROCESS",
    "WITH_ISSUES",
    "CAMPAIGN_PAUSED",
    "ADSET_PAUSED",
    "PENDING_REVIEW",
    "DISAPPROVED",
    "PREAPPROVED",
    "PENDING_BILLING_INFO",
]


class GraphApi(threading.local):
    """Each thread gets a keep-alive session of its own."""

    def __init__(self, url: str, token: str) -> None:
        self.url = f"{url}/v27.0"
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.headers["Authorization"] = f"Bearer {token}"

    def get(self, path: str, parameters: dict[str, Any]) -> bytes:
        with self.session.get(f"{self.url}/{path}", params=parameters, stream=True) as reply:
            reply.raise_for_status()
            return bytes(reply.raw.read(decode_content=True))  # In one piece; `content` would read 10 kB at a time.


def list_accounts(api: GraphApi) -> list[str]:
    return [account["id"] for account in json.loads(api.get("me/adaccounts", {"fields": "id", "limit": 200}))["data"]]


def read_insights(piece: tuple[str, DayRange], api: GraphApi) -> Iterator[pa.Table]:
    account, (first, last) = piece
    parameters = {
        "level": "ad",
        "fields": ",".join(FIELDS),
        "time_range": json.dumps({"since": str(first), "until": str(last)}),
        "time_increment": 1,
        "filtering": json.dumps([{"field": "ad.effective_status", "operator": "IN", "value": AD_STATUSES}]),
        "limit": PAGE_SIZE,
    }
    while True:
        rows, cursor = read_page(api.get(f"{account}/insights", parameters))
        yield rows
        if cursor is None:
            return
        parameters["after"] = cursor


def day_ranges(today: date, count: int, by_month: bool) -> list[DayRange]:
    days = [today - timedelta(days=back) for back in range(count)]
    groups = [list(month) for _, month in groupby(days, lambda day: day.month)] if by_month else [days]
    return [(group[-1], group[0]) for group in groups]


@contextmanager
def open_destination(postgres_url: str | None) -> Iterator[Any]:
    if postgres_url:
        yield dlt.destinations.postgres(postgres_url)
        return
    # Left to itself, dlt opens and closes the file for each step of a load.
    with duckdb.connect(WAREHOUSE) as database:
        yield dlt.destinations.duckdb(database)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", required=True)
    parser.add_argument("--token", required=True)
    parser.add_argument("--today", required=True, type=date.fromisoformat)
    parser.add_argument("--refresh", action="store_true", help="replace the refresh window instead of loading history")
    parser.add_argument("--by-month", action="store_true", help="fetch months side by side, as well as accounts")
    parser.add_argument("--postgres", help="the URL of a database to load instead of DuckDB")
    parser.add_argument("--schema", default="main")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    os.environ.update(DLT_SETTINGS | (POSTGRES_SETTINGS if arguments.postgres else {}))
    api = GraphApi(arguments.url, arguments.token)
    ranges = day_ranges(arguments.today, WINDOW_DAYS if arguments.refresh else HISTORY_DAYS, arguments.by_month)
    pieces = [(account, days) for account in list_accounts(api) for days in ranges]

    insights = dlt.transformer(read_insights, name=TABLE, parallelized=True)(api)
    if arguments.refresh:
        insights.apply_hints(write_disposition="merge", merge_key="date")
    file_format: TLoaderFileFormat = "csv" if arguments.postgres else "parquet"
    with open_destination(arguments.postgres) as destination:
        pipeline = dlt.pipeline(
            "bench", pipelines_dir="pipelines", destination=destination, dataset_name=arguments.schema
        )
        pipeline.run(dlt.resource(iter(pieces), name="pieces") | insights, loader_file_format=file_format)


if __name__ == "__main__":
    gc.disable()
    main()
