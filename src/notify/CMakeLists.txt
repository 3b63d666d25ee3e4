millrace_library(notify PUBLIC model PRIVATE http CURL::libcurl OpenSSL::Crypto)
