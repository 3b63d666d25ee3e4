add_library(standard_platform STATIC standard/standard_platform.cpp)
target_link_libraries(standard_platform PUBLIC app http)
target_compile_options(standard_platform PRIVATE -O0)

# Syncs through that platform, which the real program does not have.
add_executable(standard_sync standard/main.cpp)
target_link_libraries(standard_sync PRIVATE standard_platform)

millrace_tests(connections_tests test_harness standard_platform state)
target_sources(connections_tests PRIVATE ../cli/process.cpp)
add_dependencies(connections_tests millrace standard_sync)
target_compile_definitions(connections_tests PRIVATE MILLRACE_PROGRAM="$<TARGET_FILE:millrace>"
                                                     STANDARD_SYNC_PROGRAM="$<TARGET_FILE:standard_sync>")
