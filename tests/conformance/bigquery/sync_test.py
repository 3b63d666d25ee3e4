"""Syncs the Meta sandbox into local-bigquery, and compares what Google's client reads there with a DuckDB warehouse."""

import json
import subprocess
import tempfile
import unittest
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import duckdb
from google.auth.credentials import AnonymousCredentials
from servers import PROJECT, emulator, google_client, sandbox

MODES = ["incremental", "full_refresh", "full_append", "daily_snapshot"]
VIEWS = ["full_append_latest", "daily_snapshot_latest"]
PER_RUN_COLUMNS = "_detrics_sync_id, _detrics_synced_at"


def counted(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Counter[frozenset[tuple[str, object]]]:
    return Counter(frozenset(zip(columns, row, strict=True)) for row in rows)


class SyncIntoEmulator(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.meta = self.enterContext(sandbox("--no-late-conversions", "--no-intraday-growth"))
        key_file = self.folder / "key.json"
        key_file.write_text(json.dumps(self.enterContext(sandbox("bigquery"))["key"]))
        url = self.enterContext(emulator(self.folder))
        self.client = self.enterContext(google_client(url, AnonymousCredentials()))
        remote = {"project": PROJECT, "dataset": "ads", "location": "EU", "base_url": url, "key_file": str(key_file)}
        self.destinations = {"bigquery": remote, "duckdb": {"path": "warehouse.duckdb"}}

    def define(self, metrics: list[str], history: str = "40 days") -> None:
        table = {"dimensions": ["date", "campaign_name", "ad_id"], "metrics": metrics, "history": history}
        transfer = {"connection": "meta", "table_group": "group", "tables": {mode: {"mode": mode} for mode in MODES}}
        connection = {"platform": "meta_ads", "access_token": self.meta["token"], "base_url": self.meta["url"]}
        for kind, settings in self.destinations.items():
            definitions: dict[str, Any] = {
                "connections": {"meta": connection},
                "destinations": {"warehouse": {"type": kind, **settings}},
                "table_groups": {"group": {"platform": "meta_ads", "tables": dict.fromkeys(MODES, table)}},
                "transfers": {"ads": {**transfer, "destination": "warehouse"}},
            }
            (self.folder / kind).mkdir(exist_ok=True)
            (self.folder / kind / "millrace.yaml").write_text(json.dumps(definitions, indent=2))

    def run_on_both(self, *arguments: str) -> list[str]:
        outputs = []
        for kind in self.destinations:
            command = ["millrace", "-C", str(self.folder / kind), *arguments]
            ended = subprocess.run(command, capture_output=True, text=True, timeout=600)
            self.assertEqual(ended.returncode, 0, f"{kind}: {arguments}\n{ended.stdout}{ended.stderr}")
            outputs.append(ended.stdout)
        return outputs

    def assert_same_rows_after(self, *arguments: str) -> None:
        report = "\n".join(self.run_on_both(*arguments))
        with duckdb.connect(self.folder / "duckdb" / "warehouse.duckdb", read_only=True) as local:
            for table in MODES + VIEWS:
                found = self.client.query(f"SELECT * EXCEPT ({PER_RUN_COLUMNS}) FROM ads.{table}").result()
                expected = local.sql(f"SELECT * EXCLUDE ({PER_RUN_COLUMNS}) FROM {table}")
                expected_rows = counted(expected.columns, expected.fetchall())
                found_rows = counted([field.name for field in found.schema], (row.values() for row in found))
                self.assertIn("_detrics_row_id", expected.columns)
                self.assertGreater(expected_rows.total(), 100)
                self.assertTrue(
                    found_rows == expected_rows,
                    f"{table} after {arguments} has {found_rows.total()} rows, not {expected_rows.total()}; "
                    f"missing: {(expected_rows - found_rows).most_common(1)}\n"
                    f"instead: {(found_rows - expected_rows).most_common(1)}\n{report}",
                )

    def test_every_mode_leaves_the_rows_that_duckdb_gets(self) -> None:
        metrics = ["spend", "impressions", "ctr", "actions.purchase"]
        self.define(metrics)
        self.run_on_both("test")
        self.assert_same_rows_after("sync")
        self.assert_same_rows_after("sync")

        self.define([*metrics, "clicks"])
        self.assert_same_rows_after("sync")
        self.assert_same_rows_after("resync", "ads", "--yes")

        self.define([*metrics, "clicks"], history="20 days")
        self.assert_same_rows_after("resync", "ads", "--remove", "--yes")
        self.assert_same_rows_after("sync")

        totals = "SELECT date, sum(spend) AS spend, count(*) AS ads FROM incremental GROUP BY date ORDER BY date"
        remote, local = self.run_on_both("query", totals, "--format", "csv")
        self.assertEqual(remote, local)
        self.assertGreater(len(remote.splitlines()), 20)
