millrace_library(http PUBLIC model PRIVATE config CURL::libcurl OpenSSL::Crypto ${SODIUM_LIBRARY})
