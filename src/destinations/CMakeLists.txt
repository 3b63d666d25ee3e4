millrace_library(destinations PUBLIC model http
                 PRIVATE AdbcDriverManager::adbc_driver_manager_shared ${DUCKDB_LIBRARY} Arrow::arrow_shared
                         OpenSSL::Crypto Parquet::parquet_shared PostgreSQL::PostgreSQL zstd::libzstd_shared)
