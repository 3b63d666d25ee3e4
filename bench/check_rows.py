"""Usage: check_rows.py ROWS WAREHOUSE...

Fails unless every warehouse has that many rows, one per ad and day, with the same types and values as the first.
A warehouse is a DuckDB file, or a PostgreSQL URL with `#SCHEMA` after it.
"""

import sys

import duckdb
from adbc_driver_postgresql import dbapi

from workloads import COLUMNS, TABLE


def read_table(database: duckdb.DuckDBPyConnection, path: str, alias: str) -> duckdb.DuckDBPyRelation:
    if path.startswith("postgresql://"):
        url, schema = path.split("#")
        with dbapi.connect(url) as connection, connection.cursor() as cursor:
            cursor.execute(f"SELECT {', '.join(COLUMNS)} FROM {schema}.{TABLE}")
            return database.from_arrow(cursor.fetch_arrow_table())
    database.execute(f"ATTACH {duckdb.ConstantExpression(path)} AS {alias} (READ_ONLY)")
    return database.sql(f"SELECT {', '.join(COLUMNS)} FROM {alias}.main.{TABLE}")


def check(expected_rows: int, paths: list[str]) -> None:
    database = duckdb.connect(config={"autoinstall_known_extensions": False})
    tables = [read_table(database, path, f"warehouse_{index}") for index, path in enumerate(paths)]
    for path, table in zip(paths, tables, strict=True):
        rows, keys = len(table), len(table.select("date, ad_id").distinct())
        if rows != expected_rows or keys != expected_rows:
            sys.exit(f"{path} has {rows:,} rows for {keys:,} ads and days; expected {expected_rows:,}")
    first = tables[0]
    for path, table in zip(paths[1:], tables[1:], strict=True):
        if table.types != first.types:
            sys.exit(f"{path} has the types {table.types}, but {paths[0]} has {first.types}")
        # A relation's `except_` is EXCEPT ALL.
        extra, missing = len(table.except_(first)), len(first.except_(table))
        if extra or missing:
            sys.exit(f"{path} has {extra:,} rows that {paths[0]} lacks, and lacks {missing:,} of its rows")


if __name__ == "__main__":
    check(int(sys.argv[1]), sys.argv[2:])
