millrace_library(sandbox PUBLIC base PRIVATE nlohmann_json::nlohmann_json)

get_target_property(library_sources sandbox SOURCES)
list(REMOVE_ITEM library_sources ${CMAKE_CURRENT_SOURCE_DIR}/main/main.cpp)
set_target_properties(sandbox PROPERTIES SOURCES "${library_sources}")

add_executable(millrace-sandbox main/main.cpp)
target_link_libraries(millrace-sandbox PRIVATE sandbox CLI11::CLI11 nlohmann_json::nlohmann_json)
