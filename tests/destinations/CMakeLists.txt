millrace_tests(destination_tests destinations engine Arrow::arrow_shared)
