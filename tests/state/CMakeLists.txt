millrace_tests(state_tests state)
