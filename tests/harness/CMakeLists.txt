millrace_library(test_harness PUBLIC app destinations sandbox sandbox_bigquery test_support GTest::gmock)
target_compile_options(test_harness PRIVATE -O0)

# A change of the script or of PostgreSQL makes a new template.
find_program(POSTGRES_PROGRAM postgres REQUIRED)
cmake_path(GET POSTGRES_PROGRAM PARENT_PATH programs)
set(script ${CMAKE_CURRENT_SOURCE_DIR}/postgres_server.sh)
file(SHA1 ${script} script_hash)
set_property(SOURCE postgres_server.cpp PROPERTY COMPILE_DEFINITIONS
             POSTGRES_SERVER_SCRIPT="${script}" POSTGRES_PATH="${programs}:/usr/bin:/bin"
             POSTGRES_TEMPLATE="${CMAKE_CURRENT_BINARY_DIR}/postgres-${PostgreSQL_VERSION_STRING}-${script_hash}")
