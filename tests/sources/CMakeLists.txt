millrace_tests(sources_tests sources sandbox)
