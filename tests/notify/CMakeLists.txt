millrace_tests(notify_tests test_harness notify OpenSSL::SSL)
