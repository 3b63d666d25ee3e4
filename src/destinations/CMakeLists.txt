millrace_library(destinations PUBLIC model
                 PRIVATE AdbcDriverManager::adbc_driver_manager_shared ${DUCKDB_LIBRARY} Arrow::arrow_shared)
