millrace_library(state PUBLIC model PRIVATE SQLite3::SQLite3 ${SODIUM_LIBRARY})
file(GLOB format_1 CONFIGURE_DEPENDS format_1/*.sql)
millrace_embed(state state_format_1 ${format_1})
