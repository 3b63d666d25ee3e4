millrace_library(config PUBLIC model PRIVATE yaml-cpp::yaml-cpp re2::re2 CURL::libcurl ${UTF8PROC_LIBRARY})
