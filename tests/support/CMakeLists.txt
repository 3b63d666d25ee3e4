millrace_library(test_support PUBLIC model GTest::gtest)
