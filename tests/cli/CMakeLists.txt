add_library(kill_at_step MODULE preload/kill_at_step.cpp)

millrace_tests(cli_tests test_harness)
add_dependencies(cli_tests millrace kill_at_step)
target_compile_definitions(cli_tests PRIVATE MILLRACE_PROGRAM="$<TARGET_FILE:millrace>"
                                             KILLER_LIBRARY="$<TARGET_FILE:kill_at_step>")
