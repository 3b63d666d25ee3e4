"""Reads and writes the BigQuery sandbox with Google's own client."""

import io
import unittest
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
from google.api_core import exceptions
from google.cloud import bigquery
from google.oauth2.service_account import Credentials
from servers import PROJECT, google_client, sandbox

COLUMNS = [
    ("account", "STRING", pa.string(), "名前 'x'"),
    ("day", "DATE", pa.date32(), date(2026, 3, 1)),
    ("spend", "NUMERIC", pa.decimal128(38, 9), Decimal("-99999999999999999999.000000001")),
    ("clicks", "INTEGER", pa.int64(), 9007199254740993),
    ("share", "FLOAT", pa.float64(), 1.123456789012),
    ("active", "BOOLEAN", pa.bool_(), True),
    ("seen", "TIMESTAMP", pa.timestamp("us", "UTC"), datetime(2026, 3, 8, 7, 0, 0, 1, UTC)),
]
ROW = tuple(value for *_, value in COLUMNS)


class GoogleClient(unittest.TestCase):
    def setUp(self) -> None:
        server = self.enterContext(sandbox("bigquery"))
        credentials = Credentials.from_service_account_info(server["key"])
        self.client = self.enterContext(google_client(server["url"], credentials))
        dataset = bigquery.Dataset(f"{PROJECT}.d")
        dataset.location = "europe-west1"
        self.client.create_dataset(dataset)
        table = bigquery.Table(f"{PROJECT}.d.ads", [bigquery.SchemaField(name, kind) for name, kind, *_ in COLUMNS])
        table.time_partitioning = bigquery.TimePartitioning(field="day")
        table.clustering_fields = ["account"]
        self.table = self.client.create_table(table)

    def load(self, rows: int, *, in_one_request: bool = False, job_id: str | None = None) -> bigquery.LoadJob:
        file = io.BytesIO()
        pq.write_table(pa.table({name: pa.array([value] * rows, kind) for name, _, kind, value in COLUMNS}), file)
        return self.client.load_table_from_file(
            file,
            self.table,
            size=file.tell() if in_one_request else None,
            rewind=True,
            job_id=job_id,
            job_config=bigquery.LoadJobConfig(source_format="PARQUET", create_disposition="CREATE_NEVER"),
        ).result()

    def rows(self, sql: str) -> list[tuple[object, ...]]:
        return [row.values() for row in self.client.query(sql).result(page_size=2)]

    def test_both_kinds_of_upload_come_back_exactly(self) -> None:
        self.assertEqual(self.load(3).output_rows, 3)
        self.assertEqual(self.load(2, in_one_request=True).output_rows, 2)
        self.assertEqual(self.rows("SELECT * FROM d.ads"), [ROW] * 5)
        self.assertEqual(self.client.get_table(self.table).num_rows, 5)
        self.assertEqual(self.rows("SELECT [STRUCT(1 AS n, ['a'] AS tags)], NULL"), [([{"n": 1, "tags": ["a"]}], None)])

    def test_dml_reports_its_work(self) -> None:
        self.load(3)
        sql = """MERGE d.ads USING (SELECT 'B' AS account) AS source ON FALSE WHEN NOT MATCHED BY SOURCE THEN DELETE
                 WHEN NOT MATCHED THEN INSERT (account) VALUES (source.account)"""
        self.assertEqual(self.client.query(sql, bigquery.QueryJobConfig(dry_run=True)).statement_type, "MERGE")
        job = self.client.query(sql)
        job.result()
        self.assertEqual((job.dml_stats.deleted_row_count, job.dml_stats.inserted_row_count), (3, 1))
        self.assertEqual(job.total_bytes_billed, 10 << 20)

    def test_tables_and_views_can_be_patched(self) -> None:
        view = bigquery.Table(f"{PROJECT}.d.every_ad")
        view.view_query = f"SELECT * FROM `{PROJECT}.d.ads`"
        self.client.create_table(view)
        self.load(1)
        table = self.client.get_table(self.table)
        table.schema = [*table.schema, bigquery.SchemaField("remark", "STRING", description="Ours.")]
        self.assertEqual(self.client.update_table(table, ["schema"]).schema, table.schema)
        self.assertRaises(exceptions.PreconditionFailed, self.client.update_table, table, ["schema"])
        self.assertEqual(self.rows("SELECT * FROM d.every_ad"), [(*ROW, None)])
        self.client.delete_table(view)
        self.assertEqual([found.table_id for found in self.client.list_tables("d")], ["ads"])

    def test_errors_become_the_clients_own(self) -> None:
        self.load(1, job_id="once")
        self.assertRaises(exceptions.Conflict, self.load, 1, job_id="once")
        self.assertRaises(exceptions.NotFound, self.client.get_job, "once", location="US")
        self.assertRaises(exceptions.NotFound, self.rows, "SELECT * FROM d.missing")
        self.assertRaises(exceptions.BadRequest, self.rows, "DELETE FROM d.ads")
