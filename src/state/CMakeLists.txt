millrace_library(state PUBLIC model PRIVATE SQLite3::SQLite3)
