millrace_tests(base_tests base)
