millrace_library(http PUBLIC model PRIVATE CURL::libcurl)
