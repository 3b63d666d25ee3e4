millrace_tests(sandbox_tests sandbox nlohmann_json::nlohmann_json)
