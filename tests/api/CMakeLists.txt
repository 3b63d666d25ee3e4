millrace_tests(api_tests api test_harness)
target_sources(api_tests PRIVATE ../cli/process.cpp)
add_dependencies(api_tests millrace)
target_compile_definitions(api_tests PRIVATE MILLRACE_PROGRAM="$<TARGET_FILE:millrace>")
