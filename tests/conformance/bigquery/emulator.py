"""Runs local-bigquery with DuckDB extensions from their packages, so that it downloads none. Takes its arguments."""

from importlib.resources import files
from pathlib import Path

import duckdb
from local_bigquery.cli import main

connect = duckdb.connect


def connect_offline(config: object = None) -> duckdb.DuckDBPyConnection:
    """Drops the emulator's `TimeZone` setting, for which this DuckDB would fetch an extension. TZ sets it instead."""
    return connect(config={"autoinstall_known_extensions": False})


for package in ("duckdb_extension_ducklake", "duckdb_extension_spatial"):
    for extension in Path(str(files(package))).rglob("*.duckdb_extension"):
        duckdb.install_extension(str(extension))
duckdb.connect = connect_offline
main()
