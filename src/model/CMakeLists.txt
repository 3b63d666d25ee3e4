millrace_library(model PUBLIC base PRIVATE re2::re2 nlohmann_json::nlohmann_json)
