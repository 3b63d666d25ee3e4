millrace_library(test_harness PUBLIC app destinations sandbox test_support GTest::gmock)
target_compile_options(test_harness PRIVATE -O0)
