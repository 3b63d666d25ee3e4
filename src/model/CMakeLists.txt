millrace_library(model PUBLIC base nlohmann_json::nlohmann_json PRIVATE re2::re2)
