millrace_tests(model_tests model)
