millrace_library(base PUBLIC Threads::Threads PRIVATE OpenSSL::Crypto ${UTF8PROC_LIBRARY} ${UUID_LIBRARY})
