millrace_library(sandbox PUBLIC base PRIVATE nlohmann_json::nlohmann_json)

add_executable(millrace-sandbox main/main.cpp)
target_link_libraries(millrace-sandbox PRIVATE sandbox CLI11::CLI11 nlohmann_json::nlohmann_json)
