millrace_library(base PUBLIC Threads::Threads PRIVATE OpenSSL::Crypto ${SODIUM_LIBRARY} ${UTF8PROC_LIBRARY} ${UUID_LIBRARY})
