millrace_library(cli PUBLIC app PRIVATE api CLI11::CLI11 sandbox indicators::indicators)

add_executable(millrace main.cpp)
target_link_libraries(millrace PRIVATE cli CLI11::CLI11)
target_compile_definitions(millrace PRIVATE MILLRACE_VERSION="${PROJECT_VERSION}")
