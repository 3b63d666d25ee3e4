millrace_tests(destination_tests test_harness Arrow::arrow_shared)
