millrace_tests(config_tests config)
