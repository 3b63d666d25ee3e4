millrace_tests(sandbox_tests sandbox_bigquery nlohmann_json::nlohmann_json OpenSSL::Crypto)
