millrace_library(destinations PUBLIC model PRIVATE Arrow::arrow_shared AdbcDriverManager::adbc_driver_manager_shared)
set_property(SOURCE duckdb/adbc.cpp PROPERTY COMPILE_DEFINITIONS MILLRACE_DUCKDB_LIBRARY="${DUCKDB_LIBRARY}")
